#pragma once

#include "compiler/target/gpu/kernel.h"
#include "compiler/target/gpu/structured_builder.h"

// The steps that every GPU target takes after prepare_kernel, in this order, with its own between them.
namespace anywarp::gpu {

// Leaves one function, and refuses what the target cannot do.
void flatten(Kernel& kernel);
// Turns addresses into integers, specialises on the block's shape, and chooses the mode.
void analyse(Kernel& kernel);
// Gives memory its places, and lowers failures and the heap.
void place(Kernel& kernel);
// Adds thread mode's scheduler if need be, and the block ids.
void schedule(Kernel& kernel);
// Rebuilds the control flow, and lowers what intrinsics are left to operations.h. The kernel must have no
// call of a routine.
Constructs align_threads(Kernel& kernel);

}  // namespace anywarp::gpu
