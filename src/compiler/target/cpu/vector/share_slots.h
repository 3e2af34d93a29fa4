#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

namespace anywarp::cpu {

// For each block that resumes after a wait, the block that ended there.
using Cuts = llvm::DenseMap<const llvm::BasicBlock*, const llvm::BasicBlock*>;

// Gives each value a leader, whose slot in the frame it uses. A phi shares with its incoming values where
// their lives do not overlap, so that a loop with barriers does not copy its accumulators in every round.
llvm::DenseMap<const llvm::Value*, const llvm::Value*> share_slots(llvm::ArrayRef<llvm::Instruction*> values,
                                                                   const Cuts& cuts);

}  // namespace anywarp::cpu
