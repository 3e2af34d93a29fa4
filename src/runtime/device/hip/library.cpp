#include "runtime/device/hip/library.h"

#include <dlfcn.h>

#include <cstdlib>

#include "runtime/failure.h"
#include "support/rocm.h"

namespace anywarp::runtime::hip {
namespace {

constexpr int kOldestMajor = 6;
constexpr int kNewestMajor = 7;

Library load() {
  // Version 5 is opened only to be named in the message.
  const RocmLibrary opened = open_rocm_library("ANYWARP_HIP_LIBRARY", "libamdhip64.so", {7, 6, 5});
  if (opened.handle == nullptr)
    reject(CUDA_ERROR_NO_DEVICE, "ROCm's HIP runtime cannot be opened: {}", opened.error);
  Library hip = {.path = opened.path, .version = "of an unknown version"};
  const char* missing = nullptr;
  const auto find = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(opened.handle, name));
    if (function == nullptr) missing = name;
  };
  find(hip.GetErrorName, "hipGetErrorName");
#define ANYWARP_HIP_FUNCTION(name, ...) find(hip.name, "hip" #name);
#include "runtime/device/hip/functions.def"

  // Without a GPU, some versions do not even tell their number.
  if (int number = 0; hip.RuntimeGetVersion != nullptr && hip.RuntimeGetVersion(&number) == kSuccess) {
    const int major = number / kVersionsPerMajor;
    hip.version = fmt::format("{}.{}", major, number % kVersionsPerMajor / 100'000);
    if (major < kOldestMajor || major > kNewestMajor)
      reject(CUDA_ERROR_NO_DEVICE, "{} is HIP {}, and anywarp needs ROCm 6 or 7", hip.path, hip.version);
  }
  if (missing != nullptr)
    reject(CUDA_ERROR_NO_DEVICE, "{} lacks {}; anywarp needs ROCm 6 or 7", hip.path, missing);
  // Handlers run in reverse order, so this one precedes HIP's own.
  std::atexit([] { Library::is_closed = true; });
  return hip;
}

CUresult code_for(Result result) {
  switch (result) {
    case kOutOfMemory:
    case kNoDevice:
    case kInvalidImage:
    case kNoBinaryForGpu:
    case kEccNotCorrectable:
    case kIllegalAddress:
    case kLaunchOutOfResources:
    case kLaunchTimeOut:
    case kAlreadyRegistered:
    case kLaunchFailure:
    case kCooperativeLaunchTooLarge:
    case kNotSupported: return static_cast<CUresult>(result);
    default: return CUDA_ERROR_UNKNOWN;
  }
}

}  // namespace

const Library& Library::get() {
  static const Library& instance = *new Library(load());
  return instance;
}

std::string Library::describe(Result result) const {
  const char* name = GetErrorName(result);
  return name != nullptr ? name : fmt::format("error {}", static_cast<int>(result));
}

void Library::check(Result result, const char* action) const {
  if (result != kSuccess) reject(code_for(result), "HIP could not {}: {}", action, describe(result));
}

}  // namespace anywarp::runtime::hip
