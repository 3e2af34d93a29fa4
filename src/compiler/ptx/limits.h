#pragma once

#include <cstdint>

// Bounds on input, far above real use. They keep bad input from exhausting the stack or memory.
namespace anywarp::ptx {

inline constexpr uint64_t kMaxModuleBytes = uint64_t{1} << 31;
inline constexpr unsigned kMaxNesting = 200;  // of scopes, expressions and array dimensions
inline constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 40;
inline constexpr uint64_t kMaxSmallSpaceBytes = uint64_t{1} << 24;   // one variable outside .global
inline constexpr uint64_t kMaxInitializerBytes = uint64_t{1} << 28;  // all of a module's
inline constexpr uint64_t kMaxAlignment = uint64_t{1} << 24;
inline constexpr uint64_t kMaxKernelParameterBytes = 32764;  // PTX's own limit

}  // namespace anywarp::ptx
