#pragma once

#include <string>
#include <string_view>

namespace anywarp::cc {

// Rewrites `kernel << <1, 2 >> >()`, which Visual Studio's formatter produces and nvcc accepts, with the
// `<<<` and `>>>` that clang needs. Everything else keeps its line and column.
std::string join_launch_brackets(std::string_view source);

}  // namespace anywarp::cc
