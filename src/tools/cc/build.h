#pragma once

#include "tools/cc/options.h"

namespace anywarp::cc {

// Produces what the options ask for, and returns the exit status. A tool that fails has printed its own
// diagnostics; other failures throw Error.
int build(const Options& options);

}  // namespace anywarp::cc
