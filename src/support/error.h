#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace anywarp {

// Whose fault a failure is. Each kind maps to its own CUDA error code.
enum class ErrorKind {
  InvalidInput,  // the input breaks its specification
  Unsupported,   // the input is valid, and anywarp cannot handle it
  Internal,      // a bug in anywarp
  System,        // the machine refused: a missing tool, a full disk
};

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

template <typename... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace anywarp
