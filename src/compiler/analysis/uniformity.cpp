#include "compiler/analysis/uniformity.h"

#include "compiler/analysis/accesses.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"

namespace anywarp {
namespace {

using llvm::Instruction;

constexpr size_t kWarpThreads = 32;

Agreement agreement_in(llvm::ArrayRef<uint32_t> table, size_t warp_threads) {
  if (llvm::all_equal(table)) return Agreement::Block;
  for (size_t thread = 0; thread < table.size(); ++thread) {
    if (table[thread] != table[thread - thread % warp_threads]) return Agreement::None;
  }
  return Agreement::Warp;
}

bool worsen(Agreement& agreement, Agreement limit) {
  return std::exchange(agreement, std::max(agreement, limit)) < limit;
}

}  // namespace

Uniformity::Uniformity(const ControlFlow& flow, uint32_t threads, uint32_t warp_threads)
    : flow_(flow),
      warp_threads_(std::min(threads, warp_threads)),
      tables_(*flow.order().front()->getParent(), {threads, 1, 1}) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const llvm::BasicBlock* block : flow.order()) changed |= update(*block);
  }
}

bool Uniformity::update(const llvm::BasicBlock& block) {
  bool changed = false;
  for (const Instruction& instruction : block) {
    if (instruction.getType()->isVoidTy() || of_value(&instruction) == Agreement::None) continue;
    const Agreement derived = derive(instruction);
    changed |= worsen(values_[&instruction], derived);
  }
  const llvm::Value* condition = condition_of(block);
  if (condition == nullptr || !worsen(branches_[&block], of_value(condition))) return changed;
  for (const llvm::BasicBlock* join : flow_.joins(&block)) worsen(joins_[join], of_value(condition));
  for (const llvm::BasicBlock* part : flow_.region(&block)) worsen(executions_[part], of_value(condition));
  return true;
}

Agreement Uniformity::of_operands(const Instruction& instruction) const {
  Agreement agreement = Agreement::Block;
  for (const llvm::Value* operand : instruction.operand_values()) worsen(agreement, of_value(operand));
  return agreement;
}

Agreement Uniformity::derive(const Instruction& instruction) const {
  if (const auto table = tables_.of(&instruction); !table.empty()) return agreement_in(table, warp_threads_);
  if (llvm::isa<llvm::PHINode>(instruction)) {
    return std::max(of_operands(instruction), joins_.lookup(instruction.getParent()));
  }
  if (is_access(instruction)) {
    const unsigned space = space_of(instruction);
    const bool may_differ =
        instruction.isAtomic() || instruction.isVolatile() || space == ir::Local || space == ir::Generic;
    return may_differ ? Agreement::None : of_operands(instruction);
  }
  const std::optional<ir::Intrinsic> intrinsic = ir::called_intrinsic(instruction);
  if (!intrinsic) return instruction.mayHaveSideEffects() ? Agreement::None : of_operands(instruction);

  const ir::IntrinsicInfo& row = ir::info(*intrinsic);
  if (row.variation == ir::Variation::PerThread || row.effect == ir::Effect::SideEffect)
    return Agreement::None;
  if (row.effect == ir::Effect::BlockCollective) return Agreement::Block;
  if (row.effect == ir::Effect::Pure) return of_operands(instruction);
  if (warp_threads_ > kWarpThreads) return Agreement::None;
  const auto operand = [&](unsigned index) { return of_value(instruction.getOperand(index)); };
  if (intrinsic == ir::Intrinsic::Shuffle) return std::max(Agreement::Warp, std::min(operand(1), operand(2)));
  return intrinsic == ir::Intrinsic::Ballot ? std::max(Agreement::Warp, operand(0)) : Agreement::Warp;
}

}  // namespace anywarp
