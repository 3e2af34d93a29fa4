#include "compiler/target/gpu/collectives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/gpu/operations.h"
#include "compiler/target/gpu/variables.h"
#include "support/error.h"

namespace anywarp::gpu {
namespace {

using ir::Intrinsic;
using llvm::Instruction;
using llvm::Value;

bool is_shuffle(const Instruction& call) { return ir::called_intrinsic(call) == Intrinsic::Shuffle; }

// Shuffles of one value share a slot.
const Value* published_by(const Instruction& call) { return is_shuffle(call) ? call.getOperand(1) : &call; }

// Lists the instructions that would have to move before `first` for the value to be known there.
bool can_hoist(Value* value, const Instruction* first, llvm::SetVector<Instruction*>& moved) {
  constexpr size_t kMaxMoved = 32;
  auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr || instruction->getParent() != first->getParent() ||
      instruction->comesBefore(first) || moved.contains(instruction)) {
    return true;
  }
  return !instruction->mayReadOrWriteMemory() && llvm::isSafeToSpeculativelyExecute(instruction) &&
         llvm::all_of(instruction->operand_values(),
                      [&](Value* input) { return can_hoist(input, first, moved); }) &&
         moved.insert(instruction) && moved.size() <= kMaxMoved;
}

}  // namespace

bool is_subgroup_call(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->hasFnAttr(kSubgroupCallAttribute);
}

Scope scope_of(const Kernel& kernel, const Instruction& instruction) {
  const std::optional<Intrinsic> intrinsic = ir::called_intrinsic(instruction);
  if (!intrinsic) return is_subgroup_call(instruction) ? Scope::Subgroup : Scope::None;
  if (intrinsic == Intrinsic::Yield)
    return kernel.target.interleaves_subgroups ? Scope::Subgroup : Scope::Workgroup;
  switch (ir::info(*intrinsic).effect) {
    case ir::Effect::BlockCollective:
      return kernel.target.has_independent_subgroups ? Scope::Subgroup : Scope::Workgroup;
    case ir::Effect::WarpCollective: return kernel.has_native_warps() ? Scope::Subgroup : Scope::Workgroup;
    default: return Scope::None;
  }
}

bool is_exchange(const Instruction& instruction) {
  return ir::has_effect(instruction, ir::Effect::WarpCollective) && !instruction.getType()->isVoidTy();
}

unsigned group_exchanges(Kernel& kernel) {
  size_t most = 0;
  llvm::SmallVector<Instruction*> run;
  llvm::SmallPtrSet<const Value*, 8> slots;
  for (Instruction* instruction : ir::instructions_of(kernel.function)) {
    if (!is_exchange(*instruction)) {
      if (instruction->mayWriteToMemory() || instruction->isTerminator()) run.clear();
      continue;
    }
    llvm::SetVector<Instruction*> moved;
    if (!run.empty() && llvm::all_of(ir::inputs_of(*instruction),
                                     [&](Value* input) { return can_hoist(input, run.front(), moved); })) {
      for (Instruction* input : moved) input->moveBefore(run.front()->getIterator());
      instruction->moveAfter(run.back());
    } else {
      run.clear();
      slots.clear();
    }
    run.push_back(instruction);
    slots.insert(published_by(*instruction));
    most = std::max<size_t>(most, slots.size());
  }
  return most;
}

Value* Collectives::shared_word(Value* offset) { return pointer_to(b_, offset, ir::Shared); }

Value* Collectives::swap_into(Value*& variable, uint32_t initial, llvm::function_ref<Value*(Value*)> next) {
  if (variable == nullptr)
    variable = new_variable(kernel_.function, b_.getInt32(initial),
                            kernel_.function.getEntryBlock().getTerminator());
  Value* old = b_.CreateLoad(b_.getInt32Ty(), variable);
  b_.CreateStore(next(old), variable);
  return old;
}

// The counters only grow, so they need no clearing but the first.
Value* Collectives::count(Value* condition, bool orders_all_memory) {
  const uint32_t first = kernel_.shared.counters;
  if (first == 0 && kernel_.shared.block_id == 0)
    fail(ErrorKind::Internal, "no shared memory was kept for votes");
  if (counter_offset_ == nullptr) {
    llvm::IRBuilder<> start(kernel_.function.getEntryBlock().getTerminator());
    for (const uint32_t offset : {first, first + 4})
      start.CreateStore(start.getInt32(0), pointer_to(start, start.getInt32(offset), ir::Shared));
    call(start, Operation::ExchangeBarrier);
  }
  Value* counter = shared_word(
      swap_into(counter_offset_, first, [&](Value* old) { return b_.CreateXor(old, first ^ (first + 4)); }));
  Value* votes = call(b_, Operation::Ballot, condition);
  Value* is_first = b_.CreateIsNull(call(b_, Operation::SubgroupLane));
  b_.when(b_.CreateAnd(is_first, b_.CreateIsNotNull(votes)), [&] {
    Value* sum = b_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, b_.CreateTrunc(votes, b_.getInt32Ty()));
    if (kernel_.target.subgroup_lanes > 32) {
      sum = b_.CreateAdd(sum,
                         b_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop,
                                                 b_.CreateTrunc(b_.CreateLShr(votes, 32), b_.getInt32Ty())));
    }
    b_.CreateAtomicRMW(llvm::AtomicRMWInst::Add, counter, sum, {}, llvm::AtomicOrdering::Monotonic);
  });
  call(b_, orders_all_memory ? Operation::WorkgroupBarrier : Operation::ExchangeBarrier);
  Value* total = b_.CreateLoad(b_.getInt32Ty(), counter);
  Value* last = swap_into(last_total_, 0, [&](Value*) { return total; });
  return b_.CreateSub(total, swap_into(total_before_, 0, [&](Value*) { return last; }));
}

Value* Collectives::any(Value* condition, Scope scope) {
  if (scope == Scope::Subgroup || kernel_.metadata.gpu.invocations <= kernel_.target.subgroup_lanes)
    return call(b_, Operation::Any, condition);
  return b_.CreateIsNotNull(count(condition, false));
}

Value* Collectives::vote_of(Instruction& ballot, Value* active) {
  return ir::called_intrinsic(ballot) == Intrinsic::ActiveMask
             ? active
             : b_.CreateLogicalAnd(active, ballot.getOperand(1));
}

Value* Collectives::among_members(Instruction& ballot, Value* votes) {
  return ir::called_intrinsic(ballot) == Intrinsic::ActiveMask ? votes
                                                               : b_.CreateAnd(votes, ballot.getOperand(0));
}

Value* Collectives::lower_alone(Instruction& instruction, Value* active) {
  const uint32_t lanes = kernel_.warp_lanes;
  const auto first_lane = [&] {
    return lanes == kernel_.target.subgroup_lanes ? b_.getInt32(0)
                                                  : b_.CreateAnd(call(b_, Operation::SubgroupLane), -lanes);
  };
  switch (ir::called_intrinsic(instruction).value_or(Intrinsic::Yield)) {
    case Intrinsic::Yield:
      return kernel_.target.has_independent_subgroups ? call(b_, Operation::Pause) : nullptr;
    case Intrinsic::Barrier: return call(b_, Operation::WorkgroupBarrier);
    case Intrinsic::BarrierCount: return count(b_.CreateLogicalAnd(active, instruction.getOperand(1)), true);
    case Intrinsic::WarpSync:
      return call(b_, kernel_.has_native_warps() ? Operation::SubgroupBarrier : Operation::WorkgroupBarrier);
    case Intrinsic::Shuffle: {
      Value* lane = b_.CreateAnd(instruction.getOperand(2), lanes - 1);
      return call(b_, Operation::Shuffle, {instruction.getOperand(1), b_.CreateOr(lane, first_lane())});
    }
    default: {
      Value* votes = call(b_, Operation::Ballot, vote_of(instruction, active));
      votes =
          b_.CreateTrunc(b_.CreateLShr(votes, b_.CreateZExt(first_lane(), b_.getInt64Ty())), b_.getInt32Ty());
      return among_members(instruction, b_.CreateAnd(votes, llvm::maskTrailingOnes<uint32_t>(lanes)));
    }
  }
}

size_t Collectives::exchange(llvm::ArrayRef<Instruction*> calls, Value* active) {
  const uint32_t subgroup = kernel_.target.subgroup_lanes;
  const uint32_t slot_bytes = 4 * kernel_.metadata.gpu.invocations;
  const uint32_t base = kernel_.shared.exchange;
  const uint32_t other_base = base + kernel_.shared.exchange_slots * slot_bytes;
  Value* set =
      swap_into(exchange_offset_, base, [&](Value* old) { return b_.CreateXor(old, base ^ other_base); });
  Value* own = b_.CreateMul(call(b_, Operation::SubgroupIndex), b_.getInt32(subgroup));
  Value* warp = b_.CreateAdd(set, b_.CreateShl(b_.CreateAnd(own, -kernel_.warp_lanes), 2));
  Value* place = b_.CreateAdd(set, b_.CreateShl(b_.CreateAdd(own, call(b_, Operation::SubgroupLane)), 2));
  const auto word_at = [&](Value* start, size_t offset) {
    return shared_word(b_.CreateAdd(start, b_.getInt32(offset)));
  };

  llvm::SmallSetVector<const Value*, 8> slots;
  llvm::SmallVector<size_t> offsets;
  for (Instruction* instruction : calls) {
    const Value* published = published_by(*instruction);
    const auto is_earlier_result = [&](Value* input) { return llvm::is_contained(calls, input); };
    if (!is_exchange(*instruction) || llvm::any_of(ir::inputs_of(*instruction), is_earlier_result) ||
        (slots.size() == kernel_.shared.exchange_slots && !slots.contains(published))) {
      break;
    }
    const bool is_new = slots.insert(published);
    offsets.push_back((llvm::find(slots, published) - slots.begin()) * slot_bytes);
    if (!is_new) continue;
    Value* word =
        is_shuffle(*instruction)
            ? instruction->getOperand(1)
            : b_.CreateTrunc(call(b_, Operation::Ballot, vote_of(*instruction, active)), b_.getInt32Ty());
    b_.CreateStore(word, word_at(place, offsets.back()));
  }
  call(b_, Operation::ExchangeBarrier);

  for (const auto [instruction, offset] : llvm::zip(calls, offsets)) {
    Value* result = b_.getInt32(0);
    if (is_shuffle(*instruction)) {
      Value* lane = b_.CreateAnd(instruction->getOperand(2), kernel_.warp_lanes - 1);
      result = b_.CreateLoad(b_.getInt32Ty(), word_at(b_.CreateAdd(warp, b_.CreateShl(lane, 2)), offset));
    } else {
      for (uint32_t lane = 0; lane < kernel_.warp_lanes; lane += subgroup) {
        result = b_.CreateOr(
            b_.CreateShl(b_.CreateLoad(b_.getInt32Ty(), word_at(warp, offset + size_t{4} * lane)), lane),
            result);
      }
      result = among_members(*instruction, result);
    }
    instruction->replaceAllUsesWith(result);
  }
  return offsets.size();
}

void Collectives::lower(llvm::ArrayRef<Instruction*> calls, Value* active) {
  for (llvm::ArrayRef<Instruction*> left = calls; !left.empty();) {
    Instruction& next = *left.front();
    if (is_exchange(next) && !kernel_.has_native_warps()) {
      left = left.drop_front(exchange(left, active));
      continue;
    }
    Value* result = nullptr;
    // A subgroup that only passes by must not be counted, since others may be at another barrier.
    const bool may_pass_by = kernel_.target.has_independent_subgroups && !llvm::isa<llvm::Constant>(active) &&
                             ir::has_effect(next, ir::Effect::BlockCollective);
    b_.when(may_pass_by ? any(active, Scope::Subgroup) : b_.getTrue(),
            [&] { result = is_subgroup_call(next) ? b_.Insert(next.clone()) : lower_alone(next, active); });
    if (!next.use_empty()) next.replaceAllUsesWith(result);
    left = left.drop_front();
  }
  for (Instruction* instruction : calls) instruction->eraseFromParent();
}

}  // namespace anywarp::gpu
