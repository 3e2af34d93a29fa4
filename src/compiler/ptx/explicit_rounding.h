#pragma once

#include <string>
#include <string_view>

namespace anywarp::ptx {

// Adds .rn to each floating-point multiplication that has no rounding mode, so that none can be fused.
std::string with_explicit_rounding(std::string_view text);

}  // namespace anywarp::ptx
