#pragma once

#include "compiler/target/gpu/kernel.h"

namespace anywarp::gpu {

// In `if (c) { a; barrier; b } else { x; barrier; y }`, threads that run in step would need thread mode.
// Where both sides of a branch that parts them always pass as many barriers, this gives the first of them one
// common place, from which each thread goes on where it was. Returns false if there is no such branch. Loops
// must be normalised.
bool merge_next_barriers(Kernel& kernel);

}  // namespace anywarp::gpu
