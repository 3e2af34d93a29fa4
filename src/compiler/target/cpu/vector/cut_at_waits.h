#pragma once

#include <llvm/IR/IRBuilder.h>

namespace anywarp::cpu {

// Marks a barrier. With a `count`, the result is the sum of the counts of all the block's groups.
llvm::Value* wait_for_block(llvm::IRBuilderBase& builder, llvm::Value* count);
// Marks a place where the block's other groups get a turn.
void yield_to_block(llvm::IRBuilderBase& builder);

// A group's state is 0 when it is done, then one number for each barrier, then those from which it can go on
// at once: its start, and each yield.
struct GroupStates {
  unsigned barriers = 0;
  unsigned yields = 0;
  uint64_t frame_bytes = 0;

  unsigned start() const { return barriers + 1; }
  bool can_wait() const { return barriers + yields != 0; }
};

// The i32 counters that the Counts parameter points to.
enum BarrierCounter : unsigned { Arriving, Released };

// Makes the group's function resumable. Its entry block then has only variables and a switch on the State
// parameter. It runs from there to the next wait, and returns its new state. Values that outlive a wait are
// computed again, or kept in the group's Frame. The function must be in LCSSA form, so that a loop does not
// save a value in every iteration.
GroupStates cut_at_waits(llvm::Function& group);

}  // namespace anywarp::cpu
