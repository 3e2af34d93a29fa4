#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace anywarp::gpu {

// What a target must know beside LLVM's own instructions. They are calls, so that LLVM leaves them alone.
enum class Operation {
  // Pure. An index or a dimension is a constant.
  LocalIndex,
  SubgroupIndex,
  SubgroupLane,
  WorkgroupId,  // (dimension)
  PushedWord,   // (index)
  WidenHalf,    // (i32) -> float
  NarrowHalf,   // (float) -> i32
  // With side effects.
  Clock,
  Pause,    // in a loop that polls
  Any,      // (i1) -> i1, over the subgroup, like the next two
  Ballot,   // (i1) -> i64
  Shuffle,  // (i32, lane) -> i32
  SubgroupBarrier,
  ExchangeBarrier,  // of the workgroup, and for shared memory only
  WorkgroupBarrier,
};

llvm::Value* call(llvm::IRBuilderBase& builder, Operation operation,
                  llvm::ArrayRef<llvm::Value*> operands = {});
std::optional<Operation> called_operation(const llvm::Instruction& instruction);

}  // namespace anywarp::gpu
