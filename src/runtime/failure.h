#pragma once

#include <cuda.h>
#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "support/error.h"

namespace anywarp::runtime {

// Ends an API call. The entry point returns the code, and prints the message unless it is empty.
class Failure : public std::runtime_error {
 public:
  Failure(CUresult code, const std::string& message) : std::runtime_error(message), code_(code) {}
  CUresult code() const { return code_; }

 private:
  CUresult code_;
};

template <typename... Args>
[[noreturn]] void reject(CUresult code, fmt::format_string<Args...> format, Args&&... args) {
  throw Failure(code, fmt::vformat(format, fmt::make_format_args(args...)));
}

// The code for an Error from the PTX reader, the compiler or the system.
constexpr CUresult code_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::InvalidInput: return CUDA_ERROR_INVALID_PTX;
    case ErrorKind::Unsupported: return CUDA_ERROR_NOT_SUPPORTED;
    case ErrorKind::System: return CUDA_ERROR_OPERATING_SYSTEM;
    case ErrorKind::Internal: break;
  }
  return CUDA_ERROR_UNKNOWN;
}

// How a kernel failed.
struct Fault {
  CUresult code = CUDA_SUCCESS;
  std::string message = {};
  std::optional<uint64_t> address = std::nullopt;  // the global address that it could not access
  std::string file = {};                           // of an assertion
  uint32_t line = 0;
};

// Holds the first fault of a context for good. Any thread may raise or read it.
class FaultSignal {
 public:
  void raise(Fault fault) {
    if (claimed_.exchange(true)) return;
    fault_ = std::move(fault);
    raised_ = true;
  }
  bool raised() const { return raised_; }
  // Only once raised.
  const Fault& fault() const { return fault_; }

 private:
  std::atomic<bool> claimed_ = false;
  std::atomic<bool> raised_ = false;
  Fault fault_;
};

}  // namespace anywarp::runtime
