#pragma once

#include "compiler/target/gpu/kernel.h"

namespace anywarp::gpu {

// Thread mode. Cuts the kernel at each barrier, warp operation and Yield, and makes it one loop in which
// every invocation runs its thread to the next cut and then meets all others at the scheduler. Threads thus
// wait for each other from anywhere. The loop's own barriers and ballots are reached by the whole workgroup.
void schedule_threads(Kernel& kernel);

}  // namespace anywarp::gpu
