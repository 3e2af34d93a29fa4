#pragma once

#include "compiler/target/cpu/vector/lane_values.h"

namespace anywarp::cpu {

// What is on its way along the kernel's edges: the lanes that wait for each block, and the values of its
// phis. Both are variables, which a block empties when it runs. No lanes are waiting while unmasked code
// runs.
class EdgeValues {
 public:
  EdgeValues(LaneBuilder& builder, LaneValues& values, const ShapeAnalysis& shapes)
      : builder_(builder), values_(values), shapes_(shapes) {}

  // Gives the phis of `to` their values for `lanes`, which is null when all take the edge.
  void pass_values(const llvm::BasicBlock& from, const llvm::BasicBlock& to, llvm::Value* lanes);
  void add_waiting(const llvm::BasicBlock& block, llvm::Value* lanes);
  // Does both for the running lanes: for all of them, or along each edge of a conditional branch.
  void send_lanes(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
    send(from, to, builder_.mask());
  }
  void split_lanes(const llvm::BasicBlock& branch, llvm::Value* where_true);

  llvm::Value* has_waiting(const llvm::BasicBlock& block);
  llvm::Value* take_waiting(const llvm::BasicBlock& block);
  LaneBuilder::Values take_phis(const llvm::BasicBlock& block);
  // Makes what take_phis returned the phis' values in the block being emitted.
  void define_phis(const llvm::BasicBlock& block, llvm::ArrayRef<llvm::Value*> taken);

 private:
  void send(const llvm::BasicBlock& from, const llvm::BasicBlock& to, llvm::Value* lanes);
  llvm::AllocaInst* waiting(const llvm::BasicBlock& block);
  llvm::AllocaInst* incoming(const llvm::PHINode& phi);
  bool is_lane_set(const llvm::PHINode& phi) const;
  llvm::Constant* nothing_for(const llvm::PHINode& phi);
  llvm::Value* take(llvm::AllocaInst* variable, llvm::Constant* nothing);

  LaneBuilder& builder_;
  LaneValues& values_;
  const ShapeAnalysis& shapes_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::AllocaInst*> waiting_;
  llvm::DenseMap<const llvm::PHINode*, llvm::AllocaInst*> incoming_;
};

}  // namespace anywarp::cpu
