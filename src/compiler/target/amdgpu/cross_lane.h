#pragma once

#include "contract/amd_target.h"

namespace llvm {
class Function;
}

namespace anywarp::amd {

// The general shuffle, ds_bpermute, goes through the LDS unit. This replaces those whose pattern an ordinary
// instruction's operand can have, and then lowers LinearThreadId, which stands for the lane in the wave.
void choose_shuffles(llvm::Function& entry, const Chip& chip);

}  // namespace anywarp::amd
