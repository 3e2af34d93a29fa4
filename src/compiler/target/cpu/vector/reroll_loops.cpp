#include "compiler/target/cpu/vector/reroll_loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/terms.h"

namespace anywarp::cpu {
namespace {

using llvm::BasicBlock;
using llvm::BranchInst;
using llvm::Instruction;
using llvm::PHINode;
using llvm::Value;

constexpr unsigned kMaxUnrolling = 16;

BranchInst* branch_of(BasicBlock* block) { return llvm::dyn_cast<BranchInst>(block->getTerminator()); }

BasicBlock* other_successor(BasicBlock* block, const BasicBlock* one) {
  BranchInst* branch = block != nullptr ? branch_of(block) : nullptr;
  if (branch == nullptr || !branch->isConditional() || !llvm::is_contained(branch->successors(), one))
    return nullptr;
  return branch->getSuccessor(branch->getSuccessor(0) == one ? 1 : 0);
}

Value* leads_to(llvm::IRBuilderBase& builder, BasicBlock* from, const BasicBlock* to) {
  BranchInst* branch = branch_of(from);
  return branch->getSuccessor(0) == to ? branch->getCondition() : builder.CreateNot(branch->getCondition());
}

auto body_of(BasicBlock* block) {
  return llvm::make_range(block->getFirstNonPHIIt(), block->getTerminator()->getIterator());
}

bool can_run_early(const Instruction& instruction) {
  return is_access(instruction)
             ? llvm::isa<llvm::LoadInst>(instruction) && space_of(instruction) == ir::Parameter
             : llvm::isSafeToSpeculativelyExecute(&instruction);
}

// A loop of one block, which a guard can skip: guard -> before -> body -> after -> join.
struct GuardedLoop {
  static std::optional<GuardedLoop> of(const llvm::Loop& loop) {
    GuardedLoop parts = {
        .before = loop.getLoopPreheader(), .body = loop.getHeader(), .after = loop.getExitBlock()};
    if (loop.getNumBlocks() != 1 || parts.before == nullptr || parts.after == nullptr) return std::nullopt;
    parts.guard = parts.before->getSinglePredecessor();
    parts.join = other_successor(parts.guard, parts.before);
    const auto is_plain = [](const Instruction& instruction) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr) return call->doesNotAccessMemory() && !call->isConvergent();
      if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
        return update->getOrdering() == llvm::AtomicOrdering::Monotonic;
      return !instruction.isVolatile() && !instruction.isAtomic() &&
             !llvm::isa<llvm::GetElementPtrInst>(instruction);
    };
    const bool fits = parts.join != nullptr && parts.after->getSingleSuccessor() == parts.join &&
                      body_of(parts.after).empty() && parts.before->phis().empty() &&
                      llvm::all_of(body_of(parts.before), can_run_early) &&
                      llvm::all_of(body_of(parts.body), is_plain);
    return fits ? std::optional(parts) : std::nullopt;
  }

  Value* initial(const PHINode& phi) const { return phi.getIncomingValueForBlock(before); }
  Value* next(const PHINode& phi) const { return phi.getIncomingValueForBlock(body); }
  Value* if_skipped(const PHINode& joined) const { return joined.getIncomingValueForBlock(guard); }
  Value* if_run(const PHINode& joined) const {
    return joined.getIncomingValueForBlock(after)->DoPHITranslation(after, body);
  }
  bool has(const Value* value) const {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    return instruction != nullptr && instruction->getParent() == body;
  }
  size_t accesses() const { return llvm::count_if(*body, is_access); }

  // The values from outside that an induction gains in each iteration. Empty for any other phi.
  llvm::SmallVector<Value*> steps(const PHINode& phi) const {
    llvm::SmallVector<Value*> found;
    for (Value* value = next(phi); value != &phi;) {
      const auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(value);
      if (sum == nullptr || !has(sum) || sum->getOpcode() != Instruction::Add) return {};
      const unsigned side = has(sum->getOperand(1)) ? 0 : 1;
      if (has(sum->getOperand(side))) return {};
      found.push_back(sum->getOperand(side));
      value = sum->getOperand(1 - side);
    }
    return phi.getType()->getScalarSizeInBits() >= 32 ? found : llvm::SmallVector<Value*>();
  }

  // Gives each induction its term for an iteration.
  void assume_inductions(SymbolicRun& run, const Term& iteration) const {
    for (const PHINode& phi : body->phis()) {
      const llvm::SmallVector<Value*> terms = steps(phi);
      if (terms.empty()) continue;
      Term value = run.term_of(initial(phi));
      for (const Value* step : terms) value = value + run.term_of(step) * iteration;
      run.assume(&phi, value);
    }
  }

  BasicBlock* guard = nullptr;
  BasicBlock* before;
  BasicBlock* body;
  BasicBlock* after;
  BasicBlock* join = nullptr;
};

// Compares one iteration of the main loop, which may be any, with the remainder's iterations in its place.
class Comparison {
 public:
  Comparison(const GuardedLoop& remainder, const GuardedLoop& main, unsigned unrolling)
      : remainder_(remainder), main_(main), unrolling_(unrolling) {}

  bool holds() {
    const Term remainder_count = symbols_.fresh();
    const Term round = symbols_.fresh();
    for (const PHINode& joined : remainder_.join->phis()) {
      if (!relate(joined, remainder_count)) return false;
    }
    main_.assume_inductions(by_main_, round);
    for (const PHINode& phi : main_.body->phis()) {
      if (!main_.steps(phi).empty()) continue;
      const PHINode* twin = accumulators_.lookup(main_.initial(phi));
      if (twin == nullptr || !twins_.try_emplace(twin, &phi).second) return false;
      by_main_.assume(&phi, symbols_.of(twin, {}, /*is_data=*/true));
    }
    by_main_.run(*main_.body);
    return run_remainder(remainder_count + round * Term::constant(unrolling_)) &&
           by_main_.writes() == by_remainder_.writes() &&
           llvm::all_of(twins_,
                        [&](const auto& pair) {
                          return agree(remainder_.next(*pair.first), main_.next(*pair.second));
                        }) &&
           llvm::all_of(main_.join->phis(), [&](const PHINode& result) { return comes_out_alike(result); });
  }

  // The induction of the remainder that has the term of one of the main loop's values; null if none has.
  Value* twin_of(const Value* value) {
    for (const PHINode& phi : remainder_.body->phis()) {
      Value* next = remainder_.next(phi);
      if (!remainder_.steps(phi).empty() && phi.getType() == value->getType() && agree(next, value))
        return next;
    }
    return nullptr;
  }

 private:
  bool agree(const Value* in_remainder, const Value* in_main) {
    return by_remainder_.term_of(in_remainder) == by_main_.term_of(in_main);
  }

  // A value that passes from the remainder to the main loop must be the state of one of its phis.
  bool relate(const PHINode& joined, const Term& remainder_count) {
    const auto phis = remainder_.body->phis();
    const auto phi = llvm::find_if(phis, [&](const PHINode& candidate) {
      return remainder_.next(candidate) == remainder_.if_run(joined) &&
             remainder_.initial(candidate) == remainder_.if_skipped(joined);
    });
    if (phi == phis.end()) return false;
    if (remainder_.steps(*phi).empty()) {
      accumulators_[&joined] = &*phi;
    } else {
      SymbolicRun run(symbols_);
      remainder_.assume_inductions(run, remainder_count);
      by_main_.assume(&joined, run.term_of(&*phi));
    }
    return llvm::all_of(joined.users(), [&](const llvm::User* user) {
      const BasicBlock* place = llvm::cast<Instruction>(user)->getParent();
      return place == main_.before || place == main_.body ||
             (place == main_.join && llvm::isa<PHINode>(user));
    });
  }

  bool run_remainder(const Term& first_iteration) {
    for (const PHINode& phi : remainder_.body->phis()) {
      if (!remainder_.steps(phi).empty()) continue;
      if (!twins_.contains(&phi)) return false;
      by_remainder_.assume(&phi, symbols_.of(&phi, {}, /*is_data=*/true));
    }
    for (unsigned copy = 0; copy < unrolling_; ++copy) {
      if (copy != 0) {
        std::vector<std::pair<const PHINode*, Term>> states;
        for (const auto& [phi, twin] : twins_)
          states.emplace_back(phi, by_remainder_.term_of(remainder_.next(*phi)));
        for (const auto& [phi, state] : states) by_remainder_.assume(phi, state);
      }
      remainder_.assume_inductions(by_remainder_, first_iteration + Term::constant(copy));
      by_remainder_.run(*remainder_.body);
    }
    return true;
  }

  // Afterwards every lane brings the value that it would have brought on skipping the main loop.
  bool comes_out_alike(const PHINode& result) {
    const auto* joined = llvm::dyn_cast<PHINode>(main_.if_skipped(result));
    if (joined == nullptr || joined->getParent() != remainder_.join)
      return main_.if_skipped(result) == main_.if_run(result);
    return agree(remainder_.if_run(*joined), main_.if_run(result));
  }

  const GuardedLoop& remainder_;
  const GuardedLoop& main_;
  unsigned unrolling_;
  Symbols symbols_;
  SymbolicRun by_remainder_{symbols_};
  SymbolicRun by_main_{symbols_};
  llvm::DenseMap<const Value*, const PHINode*> accumulators_;  // the remainder's, by their phis in its join
  llvm::MapVector<const PHINode*, const PHINode*> twins_;  // the main loop's accumulators, by the remainder's
};

// The remainder counts by one until it meets a limit: its length is the distance between the two.
struct Countdown {
  static std::optional<Countdown> of(const GuardedLoop& loop) {
    const BranchInst* branch = branch_of(loop.body);
    const auto* test = llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition());
    if (test == nullptr || !test->isEquality() ||
        branch->getSuccessor(test->getPredicate() == llvm::CmpInst::ICMP_EQ ? 0 : 1) != loop.after)
      return std::nullopt;
    for (const PHINode& phi : loop.body->phis()) {
      const llvm::SmallVector<Value*> steps = loop.steps(phi);
      const auto* step = steps.size() == 1 ? llvm::dyn_cast<llvm::ConstantInt>(steps.front()) : nullptr;
      if (step == nullptr || !step->getValue().abs().isOne()) continue;
      for (const unsigned side : {0, 1}) {
        Value* limit = test->getOperand(1 - side);
        if (test->getOperand(side) != loop.next(phi) || loop.has(limit)) continue;
        return step->isOne() ? Countdown{limit, loop.initial(phi)} : Countdown{loop.initial(phi), limit};
      }
    }
    return std::nullopt;
  }

  Value* high;
  Value* low;
};

void rewrite(const GuardedLoop& remainder, const GuardedLoop& main, unsigned unrolling,
             const Countdown& countdown, llvm::ICmpInst& main_test) {
  BasicBlock* guard = remainder.guard;
  for (Instruction& instruction : llvm::make_early_inc_range(body_of(remainder.join)))
    instruction.moveBefore(guard->getTerminator()->getIterator());
  llvm::IRBuilder<> builder(guard->getTerminator());
  Value* skips_remainder = leads_to(builder, guard, remainder.join);
  Value* skips_main = leads_to(builder, main.guard, main.join);
  builder.CreateCondBr(builder.CreateAnd(skips_remainder, skips_main), remainder.join, remainder.before);
  guard->back().eraseFromParent();

  builder.SetInsertPoint(remainder.before->getTerminator());
  llvm::Type* type = countdown.high->getType();
  Value* zero = llvm::ConstantInt::get(type, 0);
  Value* length =
      builder.CreateSelect(skips_remainder, zero, builder.CreateSub(countdown.high, countdown.low));
  builder.SetInsertPoint(remainder.body, remainder.body->begin());
  PHINode* earlier = builder.CreatePHI(type, 2);

  const auto new_block = [&] { return BasicBlock::Create(guard->getContext(), "", guard->getParent()); };
  BasicBlock* in_range = new_block();
  BasicBlock* may_end = new_block();
  BasicBlock* latch = new_block();
  remainder.body->back().eraseFromParent();
  remainder.body->replacePhiUsesWith(remainder.body, latch);
  remainder.after->replacePhiUsesWith(remainder.body, may_end);
  builder.SetInsertPoint(remainder.body);
  Value* done = builder.CreateAdd(earlier, llvm::ConstantInt::get(type, 1));
  earlier->addIncoming(zero, remainder.before);
  earlier->addIncoming(done, latch);
  // Two branches, since each condition alone is usually the same in all lanes and then costs one comparison.
  Value* goes_on = builder.Insert(&main_test);
  builder.CreateCondBr(goes_on, in_range, may_end);
  builder.SetInsertPoint(in_range);
  builder.CreateCondBr(skips_main, may_end, latch);
  builder.SetInsertPoint(may_end);
  Value* ends_round = builder.CreateAnd(
      builder.CreateICmpUGT(done, length),
      builder.CreateIsNull(builder.CreateAnd(builder.CreateSub(done, length), unrolling - 1)));
  builder.CreateCondBr(builder.CreateSelect(skips_main, builder.CreateICmpEQ(done, length), ends_round),
                       remainder.after, latch);
  builder.SetInsertPoint(latch);
  builder.CreateBr(remainder.body);

  main.guard->back().eraseFromParent();
  llvm::IRBuilder<>(main.guard).CreateBr(main.join);
}

bool reroll(const GuardedLoop& remainder, const GuardedLoop& main, const llvm::DominatorTree& dominators) {
  const size_t unrolling = remainder.accesses() != 0 ? main.accesses() / remainder.accesses() : 0;
  const std::optional<Countdown> countdown = Countdown::of(remainder);
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(branch_of(main.body)->getCondition());
  const auto is_known_early = [&](const Value* value) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction != nullptr && instruction->getParent() == remainder.join)
      return !llvm::isa<PHINode>(instruction);
    return dominators.dominates(value, remainder.guard->getTerminator());
  };
  const auto can_move_to_guard = [&](const Instruction& instruction) {
    return can_run_early(instruction) && llvm::all_of(instruction.operand_values(), is_known_early);
  };
  if (unrolling < 2 || unrolling > kMaxUnrolling || !llvm::isPowerOf2_64(unrolling) || !countdown ||
      test == nullptr || !remainder.join->hasNPredecessors(2) ||
      !llvm::all_of(body_of(remainder.join), can_move_to_guard) ||
      !is_known_early(branch_of(main.guard)->getCondition()))
    return false;

  Comparison comparison(remainder, main, unrolling);
  const unsigned side = main.has(test->getOperand(0)) ? 0 : 1;
  if (!is_known_early(test->getOperand(1 - side)) || !comparison.holds()) return false;
  Value* index = comparison.twin_of(test->getOperand(side));
  if (index == nullptr) return false;
  auto* main_test = llvm::cast<llvm::ICmpInst>(test->clone());
  main_test->setOperand(side, index);
  if (branch_of(main.body)->getSuccessor(0) != main.body)
    main_test->setPredicate(test->getInversePredicate());
  rewrite(remainder, main, unrolling, *countdown, *main_test);
  return true;
}

}  // namespace

bool reroll_loops(llvm::Function& kernel) {
  llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  llvm::MapVector<const BasicBlock*, GuardedLoop> by_guard;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (const std::optional<GuardedLoop> parts = GuardedLoop::of(*loop))
      by_guard.try_emplace(parts->guard, *parts);
  }
  llvm::SmallPtrSet<const BasicBlock*, 8> changed;
  for (const auto& [guard, remainder] : by_guard) {
    const auto main = by_guard.find(remainder.join);
    if (main == by_guard.end() || changed.contains(guard) || changed.contains(remainder.join) ||
        !reroll(remainder, main->second, dominators))
      continue;
    changed.insert({guard, remainder.join});
    dominators.recalculate(kernel);
  }
  return !changed.empty();
}

}  // namespace anywarp::cpu
