#pragma once

#include <string>
#include <string_view>

namespace anywarp::runtime {

inline constexpr size_t kDigestLength = 32;

// A 128-bit hash, in hexadecimal.
std::string digest(std::string_view bytes);

}  // namespace anywarp::runtime
