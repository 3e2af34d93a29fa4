#pragma once

#include <filesystem>

#include "tools/cc/options.h"

namespace anywarp::cc {

// Keeps NVIDIA's headers and libraries, which do not work with ours, out of a build whose options or
// environment name them out of habit. It changes this process's environment, and leaves files in `scratch`
// for the compiler.
void avoid_nvidia_toolkit(Options& options, const std::filesystem::path& scratch);

}  // namespace anywarp::cc
