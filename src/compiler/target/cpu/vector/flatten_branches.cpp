#include "compiler/target/cpu/vector/flatten_branches.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/target/cpu/vector/whole_functions.h"

namespace anywarp::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

constexpr unsigned kMaxCost = 16;
constexpr unsigned kTooCostly = kMaxCost + 1;

unsigned cost_of(const Instruction& instruction) {
  constexpr unsigned kSlow = 10;
  if (instruction.isTerminator() || llvm::isa<llvm::BitCastInst, llvm::FreezeInst>(instruction)) return 0;
  if (instruction.mayReadOrWriteMemory() || is_warp_call(instruction) ||
      instruction.getType()->isStructTy() || !llvm::isSafeToSpeculativelyExecute(&instruction))
    return kTooCostly;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const bool is_slow = instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ||
                       is_whole_call(instruction) ||
                       (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::sqrt);
  return is_slow ? kSlow : 1;
}

// Where a side of the branch leads: through a block of its own, or directly.
BasicBlock* destination(BasicBlock* side) {
  return side->getSinglePredecessor() != nullptr && side->getSingleSuccessor() != nullptr
             ? side->getSingleSuccessor()
             : side;
}

void flatten(llvm::BranchInst& branch, const llvm::LoopInfo& loops) {
  BasicBlock* head = branch.getParent();
  BasicBlock* join = destination(branch.getSuccessor(0));
  if (join != destination(branch.getSuccessor(1)) || branch.getSuccessor(0) == branch.getSuccessor(1) ||
      loops.isLoopHeader(join) || loops.getLoopFor(join) != loops.getLoopFor(head))
    return;
  llvm::SmallVector<BasicBlock*, 2> arms;
  unsigned cost = 0;
  for (BasicBlock* side : branch.successors()) {
    if (side == join) continue;
    arms.push_back(side);
    for (const Instruction& instruction : *side) cost += cost_of(instruction);
  }
  const auto is_structure = [](const llvm::PHINode& phi) { return phi.getType()->isStructTy(); };
  if (cost > kMaxCost || llvm::any_of(join->phis(), is_structure)) return;

  for (BasicBlock* arm : arms)
    head->splice(branch.getIterator(), arm, arm->begin(), arm->getTerminator()->getIterator());
  llvm::IRBuilder<> builder(&branch);
  for (llvm::PHINode& phi : join->phis()) {
    const auto take = [&](unsigned side) {
      return phi.removeIncomingValue(branch.getSuccessor(side) == join ? head : branch.getSuccessor(side),
                                     false);
    };
    llvm::Value* if_true = take(0);
    phi.addIncoming(builder.CreateSelect(branch.getCondition(), if_true, take(1)), head);
  }
  builder.CreateBr(join);
  branch.eraseFromParent();
  for (BasicBlock* arm : arms) arm->eraseFromParent();
  llvm::MergeBlockIntoPredecessor(join);
}

}  // namespace

void flatten_branches(const ControlFlow& flow, const ShapeAnalysis& shapes) {
  llvm::SmallVector<llvm::BranchInst*> branches;
  for (BasicBlock* block : flow.order()) {
    const llvm::Value* condition = condition_of(*block);
    if (condition != nullptr && shapes.is_divergent(block) && shapes.shape(condition).is_varying())
      branches.push_back(llvm::cast<llvm::BranchInst>(block->getTerminator()));
  }
  // Inner ones first, so that they can become the arms of outer ones.
  for (llvm::BranchInst* branch : llvm::reverse(branches)) flatten(*branch, flow.loops());
}

}  // namespace anywarp::cpu
