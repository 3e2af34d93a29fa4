#pragma once

#include <filesystem>
#include <string_view>

namespace anywarp {

// The folder that holds bin/, lib/, libexec/ and include/. It is found from the executable or library that
// contains this code, so the tree can be moved.
const std::filesystem::path& install_prefix();

// A program of the LLVM that anywarp was built with, such as "clang++" or "ld.lld".
std::filesystem::path llvm_tool(std::string_view name);

}  // namespace anywarp
