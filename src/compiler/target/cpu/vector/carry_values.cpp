#include "compiler/target/cpu/vector/carry_values.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/target/cpu/vector/group_layout.h"

namespace anywarp::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

constexpr llvm::Align kMaxSlotAlignment = llvm::Align::Constant<64>();
constexpr int kMaxRecomputedInstructions = 8;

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

bool has_distinct_edges(const BasicBlock& block) {
  const llvm::SmallPtrSet<const BasicBlock*, 8> distinct(llvm::pred_begin(&block), llvm::pred_end(&block));
  return block.hasNPredecessors(distinct.size());
}

// The branch that brings one of a phi's values, in a block that runs only for that edge.
Instruction* end_of_edge(llvm::PHINode& phi, unsigned index) {
  Instruction* branch = phi.getIncomingBlock(index)->getTerminator();
  if (branch->getNumSuccessors() == 1) return branch;
  BasicBlock* edge = BasicBlock::Create(phi.getContext(), "edge", phi.getFunction());
  branch->replaceSuccessorWith(phi.getParent(), edge);
  phi.getParent()->replacePhiUsesWith(branch->getParent(), edge);
  return llvm::IRBuilder<>(edge).CreateBr(phi.getParent());
}

// After the cuts, a definition dominates exactly those uses that it reaches without a wait in between.
class ValueCarrier {
 public:
  explicit ValueCarrier(llvm::Function& group) : group_(group), dominators_(group), loops_(dominators_) {}

  uint64_t run(const Cuts& cuts) {
    Uses distant_uses;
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
    Uses kept;
    for (const auto& [definition, uses] : distant_uses) {
      if (cheap.contains(definition)) {
        replace(*definition, uses,
                [&](llvm::IRBuilderBase& builder) { return recompute(definition, builder); });
      } else {
        kept[definition] = uses;
      }
    }
    keep_in_frame(std::move(kept), cuts);
    return llvm::alignTo(frame_bytes_, kMaxSlotAlignment);
  }

 private:
  using Uses = llvm::MapVector<Instruction*, llvm::SmallVector<llvm::Use*>>;

  // In a loop, a vector is best read where it is used, and a scalar once before the loop.
  Instruction* place_for(const Instruction& definition, const llvm::Use& use) const {
    auto* place = llvm::cast<Instruction>(use.getUser());
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(place)) {
      place = definition.getType()->isVectorTy() && has_distinct_edges(*phi->getParent())
                  ? end_of_edge(*phi, use.getOperandNo())
                  : phi->getIncomingBlock(use)->getTerminator();
    }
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

  llvm::Align alignment_of(const Value& value) const {
    return std::min(group_.getDataLayout().getPrefTypeAlign(value.getType()), kMaxSlotAlignment);
  }

  Value* slot_of(const Value& value, llvm::IRBuilderBase& builder) {
    const auto [slot, is_new] =
        offsets_.try_emplace(leaders_.at(&value), llvm::alignTo(frame_bytes_, alignment_of(value)));
    if (is_new) frame_bytes_ = slot->second + group_.getDataLayout().getTypeStoreSize(value.getType());
    return builder.CreatePtrAdd(group_.getArg(Frame), builder.getInt64(slot->second));
  }

  void save(const Value& owner, Value* value, BasicBlock::iterator place) {
    llvm::IRBuilder<> builder(place->getParent(), place);
    builder.CreateAlignedStore(value, slot_of(owner, builder), alignment_of(owner));
  }

  // For each incoming value, whether the phi's slot has it already. Empty for any other instruction.
  llvm::SmallVector<bool> arrivals_in_place(const Instruction& definition) const {
    llvm::SmallVector<bool> in_place;
    if (!llvm::isa<llvm::PHINode>(definition)) return in_place;
    for (const Value* incoming : definition.operand_values())
      in_place.push_back(leaders_.lookup(incoming) == leaders_.at(&definition));
    return in_place;
  }

  // The loads must be in place by now, so that an edge reads a slot before it writes that for another phi.
  void save_on_edges(llvm::PHINode& phi, llvm::ArrayRef<bool> in_place) {
    for (const auto [index, is_there] : llvm::enumerate(in_place)) {
      if (is_there || llvm::isa<llvm::UndefValue>(phi.getIncomingValue(index))) continue;
      save(phi, phi.getIncomingValue(index), end_of_edge(phi, index)->getIterator());
    }
  }

  // The vectors that flow into a phi of the frame can go straight to its slot, which frees their registers
  // early.
  void choose_slots(Uses& kept, const Cuts& cuts) {
    llvm::SetVector<Instruction*> values(llvm::from_range, llvm::make_first_range(kept));
    for (size_t index = 0; index < values.size(); ++index) {
      if (!llvm::isa<llvm::PHINode>(values[index]) || !values[index]->getType()->isVectorTy()) continue;
      for (Value* incoming : values[index]->operand_values()) {
        auto* source = llvm::dyn_cast<Instruction>(incoming);
        if (source != nullptr && loops_.getLoopFor(source->getParent()) == nullptr) values.insert(source);
      }
    }
    leaders_ = share_slots(values.getArrayRef(), cuts);
    llvm::SmallPtrSet<const Value*, 32> needed;
    for (const auto& [definition, uses] : kept) needed.insert(leaders_.at(definition));
    for (Instruction* value : values) {
      if (needed.contains(leaders_.at(value))) kept.try_emplace(value);
    }
  }

  void keep_in_frame(Uses kept, const Cuts& cuts) {
    choose_slots(kept, cuts);
    llvm::DenseMap<const Instruction*, llvm::SmallVector<bool>> arrivals;
    for (const auto& [definition, uses] : kept) arrivals[definition] = arrivals_in_place(*definition);
    for (const auto& [definition, uses] : kept) {
      const Instruction& value = *definition;
      replace(value, uses, [&](llvm::IRBuilderBase& builder) {
        return builder.CreateAlignedLoad(value.getType(), slot_of(value, builder), alignment_of(value));
      });
    }
    for (const auto& [definition, uses] : kept) {
      if (llvm::is_contained(arrivals[definition], true) && has_distinct_edges(*definition->getParent())) {
        save_on_edges(llvm::cast<llvm::PHINode>(*definition), arrivals[definition]);
      } else {
        save(*definition, definition, *definition->getInsertionPointAfterDef());
      }
    }
  }

  llvm::Function& group_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::DenseMap<const Value*, const Value*> leaders_;
  llvm::DenseMap<const Value*, uint64_t> offsets_;  // by leader
  uint64_t frame_bytes_ = 0;
};

}  // namespace

uint64_t carry_values(llvm::Function& group, const Cuts& cuts) { return ValueCarrier(group).run(cuts); }

}  // namespace anywarp::cpu
