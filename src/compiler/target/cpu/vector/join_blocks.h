#pragma once

#include "compiler/target/cpu/vector/shape_analysis.h"

// Neighbouring blocks can run together, and then share their barriers. They are *joined* if they fill the
// lanes of one vector, and *interleaved* if their groups take turns.
namespace anywarp::cpu {

bool has_barrier(const llvm::BasicBlock* block);

// For the per-thread IR: whether the kernel calls no service and has only plain barriers, and its
// shared memory has no generic addresses.
bool can_join_blocks(const llvm::Function& kernel);

// For a kernel whose blocks have been joined: whether those that have not exited always meet at the same
// barrier.
bool joined_blocks_stay_in_step(const ControlFlow& flow, const ShapeAnalysis& shapes);

}  // namespace anywarp::cpu
