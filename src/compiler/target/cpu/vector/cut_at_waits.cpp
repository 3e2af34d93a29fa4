#include "compiler/target/cpu/vector/cut_at_waits.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/target/cpu/vector/carry_values.h"
#include "compiler/target/cpu/vector/group_layout.h"

namespace anywarp::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

constexpr std::string_view kBarrierName = "aw_cpu_barrier";
constexpr std::string_view kCountingBarrierName = "aw_cpu_counting_barrier";
constexpr std::string_view kYieldName = "aw_cpu_yield";

Value* call_marker(llvm::IRBuilderBase& builder, std::string_view name, llvm::ArrayRef<Value*> operands) {
  const llvm::SmallVector<llvm::Type*, 1> types(operands.size(), builder.getInt32Ty());
  llvm::CallInst* call =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                             name, llvm::FunctionType::get(builder.getInt32Ty(), types, false)),
                         operands);
  call->setDoesNotThrow();
  return call;
}

llvm::SmallVector<llvm::CallInst*> calls_to(llvm::Function& group, llvm::ArrayRef<std::string_view> names) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (Instruction& instruction : llvm::instructions(group)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && llvm::is_contained(names, std::string_view(call->getCalledOperand()->getName()))) {
      calls.push_back(call);
    }
  }
  return calls;
}

// A new entry block, which jumps to where the group stopped.
llvm::SwitchInst* add_dispatch(llvm::Function& group) {
  BasicBlock* start = &group.getEntryBlock();
  llvm::IRBuilder<> builder(BasicBlock::Create(group.getContext(), "dispatch", &group, start));
  llvm::SwitchInst* dispatch = builder.CreateSwitch(group.getArg(State), start);
  for (Instruction& instruction : llvm::make_early_inc_range(*start)) {
    if (llvm::isa<llvm::AllocaInst>(instruction)) instruction.moveBefore(dispatch->getIterator());
  }
  return dispatch;
}

void cut(llvm::CallInst& wait, unsigned state, llvm::SwitchInst& dispatch, Cuts& cuts) {
  llvm::IRBuilder<> builder(&wait);
  const auto counter = [&](BarrierCounter which) {
    return builder.CreateConstGEP1_32(builder.getInt32Ty(), wait.getFunction()->getArg(Counts), which);
  };
  BasicBlock* before = wait.getParent();
  BasicBlock* resumed = before->splitBasicBlock(&wait, "resume");
  before->getTerminator()->eraseFromParent();
  // An earlier cut may have ended the part that is now split off.
  for (auto& [unused, ended] : cuts) {
    if (ended == before) ended = resumed;
  }
  cuts[resumed] = before;
  dispatch.addCase(builder.getInt32(state), resumed);
  if (!wait.arg_empty()) {
    builder.SetInsertPoint(&wait);
    wait.replaceAllUsesWith(builder.CreateLoad(builder.getInt32Ty(), counter(Released)));
    builder.SetInsertPoint(before);
    Value* so_far = builder.CreateLoad(builder.getInt32Ty(), counter(Arriving));
    builder.CreateStore(builder.CreateAdd(so_far, wait.getArgOperand(0)), counter(Arriving));
  }
  builder.SetInsertPoint(before);
  builder.CreateRet(builder.getInt32(state));
  wait.eraseFromParent();
}

}  // namespace

Value* wait_for_block(llvm::IRBuilderBase& builder, Value* count) {
  return count != nullptr ? call_marker(builder, kCountingBarrierName, count)
                          : call_marker(builder, kBarrierName, {});
}

void yield_to_block(llvm::IRBuilderBase& builder) { call_marker(builder, kYieldName, {}); }

GroupStates cut_at_waits(llvm::Function& group) {
  const auto barriers = calls_to(group, {kBarrierName, kCountingBarrierName});
  const auto yields = calls_to(group, kYieldName);
  GroupStates states = {.barriers = static_cast<unsigned>(barriers.size()),
                        .yields = static_cast<unsigned>(yields.size())};
  llvm::SwitchInst* dispatch = add_dispatch(group);
  if (!states.can_wait()) return states;
  Cuts cuts;
  for (const auto [index, barrier] : llvm::enumerate(barriers)) cut(*barrier, 1 + index, *dispatch, cuts);
  for (const auto [index, yield] : llvm::enumerate(yields))
    cut(*yield, states.start() + 1 + index, *dispatch, cuts);
  states.frame_bytes = carry_values(group, cuts);
  return states;
}

}  // namespace anywarp::cpu
