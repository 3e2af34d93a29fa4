#pragma once

#include "compiler/target/gpu/kernel.h"

namespace anywarp::amd {

// Turns the operations of gpu/operations.h into AMD's intrinsics. Each shuffle becomes the general one, and
// the lane in the wave stays a LinearThreadId: both are for choose_shuffles.
void lower_operations(gpu::Kernel& kernel);

}  // namespace anywarp::amd
