#pragma once

#include <optional>
#include <string>

#include "support/error.h"

namespace anywarp::test {

// `declarations` is on line 2.
inline std::string module_with(const std::string& declarations) {
  return ".version 8.7 .target sm_80 .address_size 64\n" + declarations;
}

// The kernel is k, and `body` is on line 3. Each register family is named after its width, with 1 for
// predicates.
inline std::string kernel_with(const std::string& body, const std::string& declarations = "") {
  return module_with(declarations +
                     ".entry k(.param .u64 arg) { .reg .pred %r1_<8>; .reg .b8 %r8_<8>; .reg .b16 %r16_<8>; "
                     ".reg .b32 %r32_<8>; .reg .b64 %r64_<8>; .reg .b128 %r128_<8>; "
                     ".reg .pred p; .reg .u32 r; .reg .f32 f; .reg .u64 a;\n" +
                     body + "\n}\n");
}

template <typename Action>
std::optional<Error> error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

}  // namespace anywarp::test
