#include "compiler/target/gpu/merge_barriers.h"

#include "compiler/ir/intrinsics.h"
#include "compiler/target/gpu/variables.h"

namespace anywarp::gpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

bool is_barrier(const Instruction& instruction) {
  return ir::has_effect(instruction, ir::Effect::BlockCollective);
}

// The first barrier on each way through the blocks that only one side of the branch reaches. Empty unless all
// ways but those that end the kernel have as many.
llvm::SmallVector<Instruction*> first_barriers(const ControlFlow& flow, BasicBlock& branch) {
  std::array<BlockSet, 2> ahead;
  for (const auto [side, next] : llvm::enumerate(llvm::successors(&branch))) {
    if (flow.is_back_edge(&branch, next)) return {};
    ahead.at(side) = flow.reachable(next, flow.meeting_point(&branch), false);
  }
  const auto is_apart = [&](const BasicBlock* block) {
    return ahead[0].contains(block) != ahead[1].contains(block);
  };
  // The barriers before each block. Null stands for all that come after the sides.
  llvm::DenseMap<const BasicBlock*, unsigned> before = {{&branch, 0}};
  llvm::SmallVector<Instruction*> firsts;
  for (BasicBlock* block : llvm::drop_begin(flow.order(), flow.position(&branch))) {
    if (!before.contains(block)) continue;
    unsigned count = before.at(block);
    for (Instruction& instruction : *block) {
      if (block == &branch || !is_barrier(instruction)) continue;
      const bool is_plain = ir::called_intrinsic(instruction) == ir::Intrinsic::Barrier;
      if (!is_plain || flow.loops().getLoopFor(block) != flow.loops().getLoopFor(&branch)) return {};
      if (count++ == 0) firsts.push_back(&instruction);
    }
    for (const BasicBlock* next : llvm::successors(block)) {
      if (llvm::succ_empty(next)) continue;
      if (before.try_emplace(is_apart(next) ? next : nullptr, count).first->second != count) return {};
    }
  }
  const auto has_first = [&](const BlockSet& side) {
    return llvm::any_of(firsts, [&](const Instruction* first) { return side.contains(first->getParent()); });
  };
  return llvm::all_of(ahead, has_first) ? firsts : llvm::SmallVector<Instruction*>();
}

void merge(llvm::ArrayRef<Instruction*> barriers, Instruction* branch) {
  llvm::Function& kernel = *barriers.front()->getFunction();
  llvm::IRBuilder<> builder(BasicBlock::Create(kernel.getContext(), "merged_barrier", &kernel));
  BasicBlock* common = builder.GetInsertBlock();
  llvm::PHINode* origin = builder.CreatePHI(builder.getInt32Ty(), barriers.size());
  const bool is_aligned = llvm::all_of(barriers, [](Instruction* barrier) {
    return llvm::cast<llvm::Constant>(barrier->getOperand(0))->isOneValue();
  });
  builder.SetCurrentDebugLocation(barriers.front()->getDebugLoc());
  ir::call(builder, ir::Intrinsic::Barrier, builder.getInt1(is_aligned));
  llvm::SwitchInst* onward = nullptr;
  for (Instruction* barrier : barriers) {
    BasicBlock* before = barrier->getParent();
    BasicBlock* after = before->splitBasicBlock(barrier);
    barrier->eraseFromParent();
    before->getTerminator()->setSuccessor(0, common);
    llvm::ConstantInt* number = builder.getInt32(origin->getNumIncomingValues());
    origin->addIncoming(number, before);
    if (onward == nullptr) {
      onward = builder.CreateSwitch(origin, after);
    } else {
      onward->addCase(number, after);
    }
  }
  // A value is dead again where its way begins, so it need not be kept round a loop.
  demote_undominated_values(kernel, [&](const Instruction&) { return branch; });
}

}  // namespace

bool merge_next_barriers(Kernel& kernel) {
  const ControlFlow flow(kernel.function);
  const Agreement together = kernel.target.has_independent_subgroups ? Agreement::Warp : Agreement::Block;
  if (llvm::count_if(flow.order(), [](const BasicBlock* block) { return llvm::any_of(*block, is_barrier); }) <
      2)
    return false;
  const Uniformity uniformity = kernel.uniformity(flow);
  for (BasicBlock* block : flow.order()) {
    if (uniformity.of_branch(*block) <= together) continue;
    const llvm::SmallVector<Instruction*> barriers = first_barriers(flow, *block);
    if (barriers.empty()) continue;
    merge(barriers, block->getTerminator());
    return true;
  }
  return false;
}

}  // namespace anywarp::gpu
