#pragma once

#include "tools/cc/options.h"

namespace anywarp::cc {

// Removes NVIDIA's toolkit from the header and library search paths, in the options and in this process's
// environment. Build files name it out of habit, and its headers and libraries do not work with ours.
void drop_nvidia_paths(Options& options);

}  // namespace anywarp::cc
