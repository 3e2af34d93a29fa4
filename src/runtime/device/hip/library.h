#pragma once

#include <atomic>
#include <string>

#include "runtime/device/hip/abi.h"

namespace anywarp::runtime::hip {

// libamdhip64, which is opened at the first need and never closed.
struct Library {
  // Throws CUDA_ERROR_NO_DEVICE with the reason if there is none, or it is too old.
  static const Library& get();

  std::string describe(Result result) const;
  // Throws the nearest CUDA error unless it is a success. `action` follows "could not".
  void check(Result result, const char* action) const;

  std::string path;
  std::string version;
  // HIP's static objects are about to go, so nothing may call it any more.
  static inline std::atomic<bool> is_closed = false;

  const char* (*GetErrorName)(Result) = nullptr;
#define ANYWARP_HIP_FUNCTION(name, ...) Result (*name)(__VA_ARGS__) = nullptr;
#include "runtime/device/hip/functions.def"
};

}  // namespace anywarp::runtime::hip
