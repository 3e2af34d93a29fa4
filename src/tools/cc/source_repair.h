#pragma once

#include <map>
#include <string>
#include <string_view>

// nvcc accepts some source that clang rejects. Each such construct has a rewrite with the same meaning, which
// is applied to a copy of the file where clang reports its error. Lines keep their numbers.
namespace anywarp::cc {

// The repaired text of each file, under the name that clang gave it.
using RepairedFiles = std::map<std::string, std::string>;

// Reads diagnostics that refer to `files` as they stand. Returns whether it repaired anything more.
bool repair_sources(std::string_view diagnostics, RepairedFiles& files);

}  // namespace anywarp::cc
