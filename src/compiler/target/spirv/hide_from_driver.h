#pragma once

#include "compiler/target/spirv/kernel.h"

namespace anywarp::spirv {

// Keeps a driver from rewrites that it gets wrong, by passing values through a zero that it cannot see. Each
// has been met in lavapipe. A kernel that keeps subnormals natively is left alone.
void hide_from_driver(Kernel& kernel);

// lavapipe runs a short branch even if no lane takes it, and then still loads from an address that it knows
// to be the same in all lanes. This makes such addresses seem to depend on the lane.
void hide_uniform_addresses(const Constructs& constructs, Kernel& kernel);

}  // namespace anywarp::spirv
