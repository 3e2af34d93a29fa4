#include "compiler/target/cpu/vector/cut_at_waits.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/target/cpu/vector/group_layout.h"

namespace anywarp::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

constexpr std::string_view kBarrierName = "aw_cpu_barrier";
constexpr std::string_view kCountingBarrierName = "aw_cpu_counting_barrier";
constexpr std::string_view kYieldName = "aw_cpu_yield";
constexpr llvm::Align kMaxSlotAlignment = llvm::Align::Constant<64>();
constexpr int kMaxRecomputedInstructions = 8;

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

void cut(llvm::CallInst& wait, unsigned state, llvm::SwitchInst& dispatch) {
  llvm::IRBuilder<> builder(&wait);
  const auto counter = [&](BarrierCounter which) {
    return builder.CreateConstGEP1_32(builder.getInt32Ty(), wait.getFunction()->getArg(Counts), which);
  };
  BasicBlock* before = wait.getParent();
  BasicBlock* resumed = before->splitBasicBlock(&wait, "resume");
  before->getTerminator()->eraseFromParent();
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

bool is_cheap_to_recompute(const Value* value, int& budget) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr) return true;
  const bool is_repeatable =
      instruction->hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
      (!instruction->mayReadFromMemory() && llvm::isSafeToSpeculativelyExecute(instruction));
  const bool is_free = llvm::isa<llvm::CastInst, llvm::GetElementPtrInst>(instruction);
  if (!is_repeatable || llvm::isa<llvm::FreezeInst>(instruction) || (!is_free && --budget < 0)) return false;
  return llvm::all_of(instruction->operand_values(),
                      [&](const Value* operand) { return is_cheap_to_recompute(operand, budget); });
}

Value* recompute(Value* value, llvm::IRBuilderBase& builder) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr) return value;
  Instruction* copy = instruction->clone();
  for (llvm::Use& operand : copy->operands()) operand.set(recompute(operand.get(), builder));
  return builder.Insert(copy);
}

// After the cuts, a definition dominates exactly those uses that it reaches without a wait in between.
class ValueCarrier {
 public:
  explicit ValueCarrier(llvm::Function& group) : group_(group), dominators_(group), loops_(dominators_) {}

  uint64_t run() {
    llvm::MapVector<Instruction*, llvm::SmallVector<llvm::Use*>> distant_uses;
    llvm::SmallPtrSet<const Instruction*, 32> cheap;
    for (Instruction& instruction : llvm::instructions(group_)) {
      for (llvm::Use& use : instruction.uses()) {
        if (!dominators_.dominates(&instruction, use)) distant_uses[&instruction].push_back(&use);
      }
      int budget = kMaxRecomputedInstructions;
      if (distant_uses.contains(&instruction) && is_cheap_to_recompute(&instruction, budget)) {
        cheap.insert(&instruction);
      }
    }
    for (const auto& [definition, uses] : distant_uses) {
      if (cheap.contains(definition)) {
        replace(*definition, uses,
                [&](llvm::IRBuilderBase& builder) { return recompute(definition, builder); });
      } else {
        keep_in_frame(*definition, uses);
      }
    }
    return llvm::alignTo(frame_bytes_, kMaxSlotAlignment);
  }

 private:
  // In a loop, a vector is best read where it is used, and a scalar once before the loop.
  Instruction* place_for(const Instruction& definition, const llvm::Use& use) const {
    auto* place = llvm::cast<Instruction>(use.getUser());
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(place))
      place = phi->getIncomingBlock(use)->getTerminator();
    if (definition.getType()->isVectorTy()) return place;
    for (const llvm::Loop* loop = loops_.getLoopFor(place->getParent());
         loop != nullptr && !loop->contains(&definition) && loop->getLoopPredecessor() != nullptr;
         loop = loop->getParentLoop()) {
      place = loop->getLoopPredecessor()->getTerminator();
    }
    return place;
  }

  void replace(const Instruction& definition, llvm::ArrayRef<llvm::Use*> uses,
               llvm::function_ref<Value*(llvm::IRBuilderBase&)> obtain) const {
    llvm::SmallDenseMap<Instruction*, Value*> obtained;
    for (llvm::Use* use : uses) {
      Instruction* place = place_for(definition, *use);
      llvm::IRBuilder<> builder(place);
      Value*& value = obtained[place];
      if (value == nullptr) value = obtain(builder);
      use->set(value);
    }
  }

  void keep_in_frame(Instruction& definition, llvm::ArrayRef<llvm::Use*> uses) {
    llvm::Type* type = definition.getType();
    const llvm::Align alignment = std::min(group_.getDataLayout().getPrefTypeAlign(type), kMaxSlotAlignment);
    const uint64_t offset = llvm::alignTo(frame_bytes_, alignment);
    frame_bytes_ = offset + group_.getDataLayout().getTypeStoreSize(type);
    const auto slot = [&](llvm::IRBuilderBase& builder) {
      return builder.CreatePtrAdd(group_.getArg(Frame), builder.getInt64(offset));
    };
    llvm::IRBuilder<> saver(definition.getParent(), *definition.getInsertionPointAfterDef());
    saver.CreateAlignedStore(&definition, slot(saver), alignment);
    replace(definition, uses, [&](llvm::IRBuilderBase& builder) {
      return builder.CreateAlignedLoad(type, slot(builder), alignment);
    });
  }

  llvm::Function& group_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  uint64_t frame_bytes_ = 0;
};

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
  if (!states.can_wait()) return states;
  llvm::SwitchInst* dispatch = add_dispatch(group);
  for (const auto [index, barrier] : llvm::enumerate(barriers)) cut(*barrier, 1 + index, *dispatch);
  for (const auto [index, yield] : llvm::enumerate(yields))
    cut(*yield, states.start() + 1 + index, *dispatch);
  states.frame_bytes = ValueCarrier(group).run();
  return states;
}

}  // namespace anywarp::cpu
