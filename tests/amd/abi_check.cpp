// Holds the device's own declarations to HIP's headers. It is part of the test double, and passes by
// compiling.

#include <type_traits>

#include "hip_headers.h"
#include "runtime/device/hip/abi.h"

namespace anywarp::runtime::hip {
namespace {

// As functions.def writes it.
template <typename T>
struct Plain : std::conditional<std::is_enum_v<T>, int, T> {};
template <typename T>
struct Plain<T*> : std::conditional<std::is_class_v<T>, void*, typename Plain<T>::type*> {};
template <>
struct Plain<void*> : std::type_identity<void*> {};
template <>
struct Plain<const void*> : std::type_identity<const void*> {};
template <>
struct Plain<hipDeviceProp_tR0600*> : std::type_identity<Properties*> {};

template <typename... Ours>
struct Row {
  template <typename... Theirs>
  static constexpr bool matches(hipError_t (*)(Theirs...)) {
    return (std::is_same_v<Ours, typename Plain<Theirs>::type> && ...);
  }
};

#define ANYWARP_HIP_FUNCTION(name, ...) static_assert(Row<__VA_ARGS__>::matches(::hip##name));
#include "runtime/device/hip/functions.def"

constexpr bool same(long ours, long theirs) { return ours == theirs; }

static_assert(same(kSuccess, hipSuccess) && same(kOutOfMemory, hipErrorOutOfMemory) &&
              same(kNoDevice, hipErrorNoDevice) && same(kInvalidImage, hipErrorInvalidImage) &&
              same(kNoBinaryForGpu, hipErrorNoBinaryForGpu) &&
              same(kEccNotCorrectable, hipErrorECCNotCorrectable) && same(kNotReady, hipErrorNotReady) &&
              same(kIllegalAddress, hipErrorIllegalAddress) &&
              same(kLaunchOutOfResources, hipErrorLaunchOutOfResources) &&
              same(kLaunchTimeOut, hipErrorLaunchTimeOut) &&
              same(kAlreadyRegistered, hipErrorHostMemoryAlreadyRegistered) &&
              same(kLaunchFailure, hipErrorLaunchFailure) && same(kNotSupported, hipErrorNotSupported) &&
              same(kCooperativeLaunchTooLarge, hipErrorCooperativeLaunchTooLarge));
static_assert(same(kClockRate, hipDeviceAttributeClockRate) &&
              same(kIntegrated, hipDeviceAttributeIntegrated) &&
              same(kL2CacheSize, hipDeviceAttributeL2CacheSize) &&
              same(kWallClockRate, hipDeviceAttributeWallClockRate) &&
              same(kMultiprocessorCount, hipDeviceAttributeMultiprocessorCount));
static_assert(same(kCopyByAddress, hipMemcpyDefault) && same(kStreamNonBlocking, hipStreamNonBlocking) &&
              same(kEventDisableTiming, hipEventDisableTiming) &&
              same(HIP_VERSION / kVersionsPerMajor, HIP_VERSION_MAJOR));
static_assert(same(kHostPortable, hipHostMallocPortable));
static_assert(same(kHostPortable, hipHostRegisterPortable) && same(kHostMapped, hipHostMallocMapped) &&
              same(kHostMapped, hipHostRegisterMapped) && same(kHostCoherent, hipHostMallocCoherent));
static_assert(sizeof(Properties) == sizeof(hipDeviceProp_tR0600) &&
              offsetof(Properties, memory_bytes) == offsetof(hipDeviceProp_tR0600, totalGlobalMem) &&
              offsetof(Properties, architecture) == offsetof(hipDeviceProp_tR0600, gcnArchName));

}  // namespace
}  // namespace anywarp::runtime::hip
