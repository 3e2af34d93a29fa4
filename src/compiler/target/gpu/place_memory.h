#pragma once

#include "compiler/target/gpu/kernel.h"

namespace anywarp::gpu {

// Decides what the device's shared and private memory hold, and moves the program's shared or local memory to
// scratch if it does not fit. Constant memory becomes global, and global addresses are translated if need be.
void place_memory(Kernel& kernel);

}  // namespace anywarp::gpu
