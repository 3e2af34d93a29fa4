#pragma once

#include <cstddef>

// What we use of HIP's binary interface, which ROCm 6 and 7 have in common. Building needs no ROCm.
namespace anywarp::runtime::hip {

// hipError_t. Each of these has the number of its CUDA twin.
enum Result : int {
  kSuccess = 0,
  kOutOfMemory = 2,
  kNoDevice = 100,
  kInvalidImage = 200,
  kNoBinaryForGpu = 209,
  kEccNotCorrectable = 214,
  kNotReady = 600,
  kIllegalAddress = 700,
  kLaunchOutOfResources = 701,
  kLaunchTimeOut = 702,
  kAlreadyRegistered = 712,
  kLaunchFailure = 719,
  kCooperativeLaunchTooLarge = 720,
  kNotSupported = 801,
};

// hipDeviceAttribute_t.
enum Attribute : int {
  kClockRate = 5,
  kIntegrated = 16,
  kL2CacheSize = 19,
  kMultiprocessorCount = 63,
  kWallClockRate = 10017,
};

inline constexpr int kCopyByAddress = 4;  // hipMemcpyDefault
inline constexpr unsigned kStreamNonBlocking = 1;
inline constexpr unsigned kEventDisableTiming = 2;
inline constexpr unsigned kHostPortable = 1, kHostMapped = 2, kHostCoherent = 0x4000'0000;
inline constexpr int kVersionsPerMajor = 10'000'000;

// hipDeviceProp_tR0600.
struct Properties {
  char name[256];
  char unused[32];
  size_t memory_bytes;
  char more_unused[864];
  char architecture[256];
  char last_unused[56];
};

}  // namespace anywarp::runtime::hip
