#pragma once

#include "compiler/analysis/control_flow.h"
#include "compiler/analysis/thread_tables.h"

namespace anywarp {

// The threads that are known to agree, from best to worst.
enum class Agreement { Block, Warp, None };

// Finds which threads of a block agree on each value and on running each basic block. The kernel must suit
// ControlFlow and be in LCSSA form. A plain load from one address is taken to give all threads one value.
class Uniformity {
 public:
  // With more `warp_threads`, Agreement::Warp is about that many, as in a wave of 64.
  Uniformity(const ControlFlow& flow, uint32_t threads, uint32_t warp_threads = 32);

  Agreement of_value(const llvm::Value* value) const { return values_.lookup(value); }
  Agreement of_branch(const llvm::BasicBlock& block) const { return branches_.lookup(&block); }
  // These threads run the block all together or not at all.
  Agreement of_execution(const llvm::BasicBlock& block) const { return executions_.lookup(&block); }
  const ThreadTables& tables() const { return tables_; }

 private:
  bool update(const llvm::BasicBlock& block);
  Agreement derive(const llvm::Instruction& instruction) const;
  Agreement of_operands(const llvm::Instruction& instruction) const;

  const ControlFlow& flow_;
  uint32_t warp_threads_;
  ThreadTables tables_;
  llvm::DenseMap<const llvm::Value*, Agreement> values_;
  llvm::DenseMap<const llvm::BasicBlock*, Agreement> branches_, joins_, executions_;
};

}  // namespace anywarp
