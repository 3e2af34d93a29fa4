#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "support/prefix.h"

// What the build leaves beside the benchmark's programs.
namespace anywarp::bench {

// Names another build of the kernels: "_ftz", which flushes subnormal floats as shaders do, or "_nvcc".
inline constexpr const char* kBuildVariable = "ANYWARP_BENCH_BUILD";

inline std::filesystem::path ptx_path(std::string_view source) {
  const char* build = std::getenv(kBuildVariable);
  return install_prefix() / fmt::format("bench/{}{}.ptx", source, build != nullptr ? build : "");
}

inline std::filesystem::path twin_path(std::string_view kernel) {
  return install_prefix() / fmt::format("bench/{}.spv", kernel);
}

}  // namespace anywarp::bench
