#include "compiler/target/cpu/vector/join_blocks.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"

namespace anywarp::cpu {
namespace {

bool only_returns(const llvm::BasicBlock* block) { return llvm::isa<llvm::ReturnInst>(block->front()); }

}  // namespace

bool has_barrier(const llvm::BasicBlock* block) {
  return llvm::any_of(*block, [](const llvm::Instruction& instruction) {
    return ir::has_effect(instruction, ir::Effect::BlockCollective);
  });
}

bool can_join_blocks(const llvm::Function& kernel) {
  return llvm::all_of(llvm::instructions(kernel), [](const llvm::Instruction& instruction) {
    if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction))
      return cast->getSrcAddressSpace() != ir::Shared && cast->getDestAddressSpace() != ir::Shared;
    const std::optional<ir::Intrinsic> intrinsic = ir::called_intrinsic(instruction);
    return !intrinsic || intrinsic == ir::Intrinsic::Barrier ||
           ir::has_effect(instruction, ir::Effect::Pure) ||
           ir::has_effect(instruction, ir::Effect::WarpCollective);
  });
}

bool joined_blocks_stay_in_step(const ControlFlow& flow, const ShapeAnalysis& shapes) {
  return llvm::none_of(flow.order(), [&](const llvm::BasicBlock* branch) {
    return shapes.is_divergent(branch) && llvm::none_of(llvm::successors(branch), only_returns) &&
           llvm::any_of(flow.region(branch), has_barrier);
  });
}

}  // namespace anywarp::cpu
