#pragma once

#include "compiler/target/gpu/kernel.h"

namespace anywarp::gpu {

// Decides between vector mode, in which the driver runs the threads' own control flow in step, and thread
// mode. Then bounds the polling loops, and marks where threads must let others catch up: with Yield, and in
// vector mode also with WarpSync round volatile accesses. The kernel's loops must be normalised.
void choose_mode(Kernel& kernel);

}  // namespace anywarp::gpu
