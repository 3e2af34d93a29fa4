#include "compiler/target/gpu/report_failures.h"

#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/gpu/exits.h"
#include "compiler/target/gpu/launch_record.h"
#include "compiler/target/gpu/lower_environment.h"

namespace anywarp::gpu {
namespace {

using gpu_abi::Failure;
using gpu_abi::LaunchHeader;
using ir::Intrinsic;
using llvm::Instruction;
using llvm::Value;

// The rounds of a polling loop that make one unit of LaunchHeader::spin_limit, as a power of two.
unsigned rounds_shift(const Kernel& kernel, const Spin& spin) {
  constexpr unsigned kPlainShift = 10;
  constexpr unsigned kBarrierShift = 7;
  if (!spin.has_barriers) return kPlainShift;
  const unsigned in_turn = kernel.target.interleaves_subgroups
                               ? 1
                               : llvm::divideCeil(kernel.threads, kernel.target.subgroup_lanes);
  return kBarrierShift - std::min(llvm::Log2_32_Ceil(in_turn), kBarrierShift);
}

Value* read_status(Kernel& kernel, llvm::IRBuilderBase& builder) {
  kernel.metadata.gpu.reports = true;
  return read_header(builder, &LaunchHeader::status);
}

Instruction* first_call(llvm::BasicBlock& block, Intrinsic intrinsic) {
  const auto found =
      llvm::find_if(block, [&](const Instruction& call) { return ir::called_intrinsic(call) == intrinsic; });
  return found != block.end() ? &*found : nullptr;
}

void gather(llvm::Function& kernel, Intrinsic intrinsic) {
  llvm::BasicBlock* exit = exit_block(kernel);
  llvm::BasicBlock* common = nullptr;
  for (llvm::BasicBlock& block : kernel) {
    Instruction* call = &block != common ? first_call(block, intrinsic) : nullptr;
    if (call == nullptr) continue;
    const ir::Values operands = ir::inputs_of(*call);
    if (common == nullptr) {
      common = llvm::BasicBlock::Create(kernel.getContext(), "failed", &kernel);
      llvm::IRBuilder<> builder(common);
      ir::Values phis;
      for (const Value* operand : operands) phis.push_back(builder.CreatePHI(operand->getType(), 1));
      ir::call(builder, intrinsic, phis);
      builder.CreateBr(exit);
    }
    for (const auto [phi, operand] : llvm::zip(common->phis(), operands)) phi.addIncoming(operand, &block);
    llvm::changeToUnreachable(call);
    block.getTerminator()->eraseFromParent();
    llvm::BranchInst::Create(common, &block);
  }
}

void report_assertion(Kernel& kernel, llvm::IRBuilderBase& builder, const Instruction& call) {
  ir::Values operands = {read_status(kernel, builder), read_header(builder, &LaunchHeader::launch_tag)};
  llvm::append_range(operands, ir::inputs_of(call));
  for (const unsigned dimension : {0, 1, 2})
    operands.push_back(ir::call(builder, Intrinsic::BlockId, builder.getInt32(dimension)));
  for (const unsigned dimension : {0, 1, 2}) operands.push_back(thread_id(kernel, builder, dimension));
  call_routine(builder, "report_assertion", builder.getVoidTy(), operands);
}

}  // namespace

void report_failure(Kernel& kernel, llvm::IRBuilderBase& builder, Failure failure) {
  call_routine(builder, "fail", builder.getVoidTy(),
               {read_status(kernel, builder), read_header(builder, &LaunchHeader::launch_tag),
                builder.getInt32(static_cast<uint32_t>(failure))});
}

void lower_prints(Kernel& kernel) {
  for (Instruction* call : ir::instructions_of(kernel.function)) {
    if (ir::called_intrinsic(*call) != Intrinsic::Print) continue;
    llvm::IRBuilder<> builder(call);
    ir::replace(*call,
                call_routine(builder, "print", call->getType(),
                             {read_status(kernel, builder), call->getOperand(0), call->getOperand(1)}));
  }
}

void gather_failures(Kernel& kernel) {
  gather(kernel.function, Intrinsic::AssertFail);
  gather(kernel.function, Intrinsic::Trap);
  llvm::removeUnreachableBlocks(kernel.function);
}

void lower_failures(Kernel& kernel) {
  for (Instruction* call : ir::instructions_of(kernel.function)) {
    const std::optional<Intrinsic> intrinsic = ir::called_intrinsic(*call);
    if (intrinsic != Intrinsic::Trap && intrinsic != Intrinsic::AssertFail) continue;
    llvm::IRBuilder<> builder(call);
    if (intrinsic == Intrinsic::AssertFail) report_assertion(kernel, builder, *call);
    report_failure(kernel, builder, intrinsic == Intrinsic::Trap ? Failure::Trap : Failure::Assert);
    call->eraseFromParent();
  }
}

void bound_spins(Kernel& kernel, llvm::ArrayRef<Spin> spins) {
  if (spins.empty()) return;
  llvm::BasicBlock* exit = exit_block(kernel.function);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(exit->getContext(), "gave_up", &kernel.function));
  llvm::BasicBlock* gave_up = builder.GetInsertBlock();
  report_failure(kernel, builder, Failure::SpinLimit);
  builder.CreateBr(exit);

  // All counters come first, because the checks split blocks, which the loops do not follow.
  llvm::SmallVector<Instruction*> counts;
  for (const auto& [loop, has_barriers] : spins) {
    builder.SetInsertPoint(loop->getHeader()->getFirstNonPHIIt());
    llvm::PHINode* before = builder.CreatePHI(builder.getInt64Ty(), 2);
    counts.push_back(llvm::cast<Instruction>(builder.CreateAdd(before, builder.getInt64(1))));
    before->addIncoming(builder.getInt64(0), loop->getLoopPreheader());
    before->addIncoming(counts.back(), loop->getLoopLatch());
  }
  for (const auto [spin, count] : llvm::zip(spins, counts)) {
    const unsigned shift = rounds_shift(kernel, spin);
    builder.SetInsertPoint(count->getNextNode());
    Value* is_due = builder.CreateIsNull(builder.CreateAnd(count, (1U << shift) - 1));
    const ir::Values gives_up = ir::when(builder, is_due, builder.getFalse(), [&]() -> ir::Values {
      return {builder.CreateIsNotNull(
          call_routine(builder, "gives_up", builder.getInt32Ty(),
                       {read_status(kernel, builder), builder.CreateLShr(count, shift),
                        read_header(builder, &LaunchHeader::spin_limit)}))};
    });
    leave_if(builder, gives_up[0], gave_up);
  }
}

}  // namespace anywarp::gpu
