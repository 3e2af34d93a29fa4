#pragma once

#include <cstdint>

#include "compiler/target/cpu/vector/share_slots.h"

namespace anywarp::cpu {

// Mends the uses that the cuts have parted from their definitions. Each such value is computed again, or kept
// in the group's frame. Returns the frame's size.
uint64_t carry_values(llvm::Function& group, const Cuts& cuts);

}  // namespace anywarp::cpu
