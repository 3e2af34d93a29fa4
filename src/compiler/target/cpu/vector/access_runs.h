#pragma once

#include "compiler/target/cpu/vector/shape_analysis.h"

namespace anywarp::cpu {

// Loads, or stores, of one size at constant distances from one address, which can all happen at once. When
// each lane reads or writes the fields of its own structure, together they cover whole vectors.
struct AccessRun {
  llvm::Value* root = nullptr;
  llvm::SmallVector<llvm::Instruction*, 4> members;  // in program order
  llvm::SmallVector<int64_t, 4> displacements;

  bool loads() const { return llvm::isa<llvm::LoadInst>(members.front()); }
  // The member in whose place the run is emitted.
  const llvm::Instruction* anchor() const { return loads() ? members.front() : members.back(); }
};

// Puts each load and store of the block into a run, and returns the runs by their anchors.
llvm::DenseMap<const llvm::Instruction*, AccessRun> find_access_runs(llvm::BasicBlock& block,
                                                                     const ShapeAnalysis& shapes);

}  // namespace anywarp::cpu
