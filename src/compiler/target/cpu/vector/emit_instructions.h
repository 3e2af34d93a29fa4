#pragma once

#include "compiler/ir/intrinsics.h"
#include "compiler/target/cpu/vector/emit_access.h"
#include "compiler/target/cpu/vector/group_layout.h"
#include "compiler/target/cpu/vector/memory_order.h"
#include "compiler/target/cpu/vector/whole_functions.h"

namespace anywarp::cpu {

// Emits what lies between a block's phis and its branch, for the builder's running lanes.
class InstructionEmitter {
 public:
  // The builder must be at the group's start.
  InstructionEmitter(LaneBuilder& builder, LaneValues& values, const ShapeAnalysis& shapes,
                     const GroupLayout& layout, const WholeFunctions& functions)
      : builder_(builder),
        values_(values),
        shapes_(shapes),
        layout_(layout),
        functions_(functions),
        accesses_(builder, values) {}

  // With `outlines`, long accesses become calls.
  void emit_body(llvm::BasicBlock& block, bool outlines);

 private:
  void emit_run(const AccessRun& run, MemoryOrder& chunks, bool outlines);
  llvm::Value* widen(llvm::Instruction& instruction, llvm::ArrayRef<llvm::Value*> given);
  void emit_pure(llvm::Instruction& instruction);
  void emit_whole_call(llvm::CallInst& call);
  void emit_prefetch(llvm::Value* address);
  void emit_intrinsic(llvm::CallInst& call, ir::Intrinsic intrinsic);
  void emit_barrier(llvm::CallInst& call, llvm::Value* predicate);
  void emit_shuffle(llvm::CallInst& call);
  void emit_service(llvm::CallInst& call, ir::Intrinsic intrinsic);
  void emit_rare_probe(llvm::CallInst& call);
  llvm::Value* call_for_each_lane(ir::Intrinsic intrinsic, llvm::User::op_range arguments, bool has_result);
  llvm::Value* lanes_where(llvm::Value* predicate);

  LaneBuilder& builder_;
  LaneValues& values_;
  const ShapeAnalysis& shapes_;
  const GroupLayout& layout_;
  const WholeFunctions& functions_;
  AccessEmitter accesses_;
};

}  // namespace anywarp::cpu
