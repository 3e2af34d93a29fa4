#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace anywarp {

// Whether a source file belongs to the system, a CUDA toolkit or CCCL. A line of the user's that calls into
// one says more than a line within it.
inline bool is_library_header(std::string_view path) {
  constexpr std::array<std::string_view, 11> kParts = {"/usr/include/",
                                                       "/include/c++/",
                                                       "/lib/clang/",
                                                       "/include/anywarp/",
                                                       "/include/cccl/",
                                                       "/include/cub/",
                                                       "/include/thrust/",
                                                       "/include/cuda",
                                                       "-linux/include/",
                                                       "/include/crt/",
                                                       "/include/cooperative_groups"};
  return std::ranges::any_of(kParts, [&](std::string_view part) { return path.find(part) != path.npos; });
}

}  // namespace anywarp
