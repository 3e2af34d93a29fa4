#include "compiler/target/cpu/vector/emit_group.h"

#include <llvm/IR/Module.h>

#include "compiler/target/cpu/block_context.h"
#include "compiler/target/cpu/vector/cut_at_waits.h"
#include "compiler/target/cpu/vector/edge_values.h"
#include "compiler/target/cpu/vector/emit_instructions.h"
#include "compiler/target/cpu/vector/tuning.h"

namespace anywarp::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Loop;
using llvm::Value;

// Each level of nested divergence that keeps an unmasked path can add a copy of its blocks.
unsigned max_unmasked_depth(const llvm::Function& kernel) {
  constexpr unsigned kInstructionsPerBlock = 32;  // what a masked block costs to compile
  const size_t size = kernel.getInstructionCount() + kInstructionsPerBlock * kernel.size();
  if (size > 20'000) return 0;
  return size > 6'000 ? 1 : 3;
}

class GroupEmitter {
 public:
  GroupEmitter(llvm::Function& function, const ControlFlow& flow, const ShapeAnalysis& shapes,
               const GroupLayout& layout, const WholeFunctions& functions, const LoopTurns& turns,
               const SimdUnit& simd)
      : flow_(flow),
        shapes_(shapes),
        layout_(layout),
        turns_(turns),
        builder_(function, layout.lanes(), simd),
        values_(builder_, shapes),
        edges_(builder_, values_, shapes),
        instructions_(builder_, values_, shapes, layout, functions),
        inline_depth_(depth_for_inline_accesses(flow)),
        max_unmasked_depth_(max_unmasked_depth(*flow.order().front()->getParent())) {}

  void emit() {
    measure_divergent_regions();
    emit_start();
    while (!unemitted_.empty()) {
      BasicBlock* block = unemitted_.pop_back_val();
      emit_unmasked(*block, unmasked(block));
    }
    for (const auto& [meeting, entries] : partings_) emit_masked_region(meeting, entries);
    values_.finish();
  }

 private:
  // Where unmasked code enters a masked region: after which block of the kernel, from which unfinished block.
  // The null block stands for the kernel's start.
  using Entries = llvm::SmallDenseMap<const BasicBlock*, BasicBlock*>;

  // The jumps that a masked loop's latch makes.
  struct LoopTargets {
    BasicBlock* repeat = nullptr;
    BasicBlock* after = nullptr;
  };

  void measure_divergent_regions() {
    for (const BasicBlock* block : flow_.order()) {
      if (shapes_.is_divergent(block)) regions_[flow_.meeting_point(block)].insert_range(flow_.region(block));
    }
  }

  bool keeps_unmasked_paths(const BasicBlock& branch) const {
    const auto encloses = [&](const auto& region) {
      return region.first != flow_.meeting_point(&branch) && region.second.contains(&branch);
    };
    return static_cast<unsigned>(llvm::count_if(regions_, encloses)) < max_unmasked_depth_ &&
           !masks_cost_little(branch, flow_, shapes_, builder_.simd());
  }

  void emit_body(BasicBlock& block, llvm::ArrayRef<Value*> phi_values, BasicBlock* skipped) {
    values_.begin_block(skipped);
    edges_.define_phis(block, phi_values);
    instructions_.emit_body(block, flow_.loops().getLoopDepth(&block) < inline_depth_);
    values_.end_block();
  }

  void take_turn(const Loop* loop) {
    Value* context = builder_.function().getArg(Context);
    if (turns_.polling.contains(loop)) {
      call_service(builder_, context, offsetof(cpu_abi::Services, poll), builder_.getVoidTy(), context);
    }
    if (turns_.yielding.contains(loop)) yield_to_block(builder_);
  }

  Value* lanes_taking_branch(Value* condition) {
    return shapes_.shape(condition).is_guarded() ? builder_.to_bits(values_.recompute(condition))
                                                 : values_.bits(condition);
  }

  // Unmasked code.

  BasicBlock* unmasked(BasicBlock* block) {
    BasicBlock*& copy = unmasked_[block];
    if (copy == nullptr) {
      copy = builder_.new_block(block->getName());
      unemitted_.push_back(block);
    }
    return copy;
  }

  void enter_masked_region(const BasicBlock* after, BasicBlock* meeting) {
    partings_[meeting][after] = builder_.GetInsertBlock();
    if (meeting != nullptr) unmasked(meeting);
  }

  void emit_start() {
    BasicBlock* entry = flow_.order().front();
    llvm::Function& function = builder_.function();
    Value* live = layout_.live_lanes(builder_, function.getArg(Context), function.getArg(Group));
    if (live == nullptr) {
      builder_.CreateBr(unmasked(entry));
      return;
    }
    if (!llvm::isa<llvm::Constant>(live) && max_unmasked_depth_ > 0) {
      continue_unless(builder_.CreateICmpEQ(live, builder_.all_lanes()), unmasked(entry));
    }
    edges_.add_waiting(*entry, live);
    enter_masked_region(nullptr, nullptr);
  }

  void continue_unless(Value* condition, BasicBlock* target) {
    BasicBlock* otherwise = builder_.new_block("otherwise");
    builder_.CreateCondBr(condition, target, otherwise);
    builder_.SetInsertPoint(otherwise);
  }

  BasicBlock* unmasked_edge(const BasicBlock& from, BasicBlock* to) {
    const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
    BasicBlock* edge = builder_.new_block("edge");
    builder_.SetInsertPoint(edge);
    edges_.pass_values(from, *to, nullptr);
    if (flow_.is_back_edge(&from, to)) take_turn(flow_.loops().getLoopFor(to));
    builder_.CreateBr(unmasked(to));
    return edge;
  }

  void emit_unmasked(BasicBlock& block, BasicBlock* copy) {
    builder_.SetInsertPoint(copy);
    builder_.set_mask(nullptr);
    emit_body(block, edges_.take_phis(block), nullptr);
    const llvm::Instruction& branch = *block.getTerminator();
    Value* condition = condition_of(block);
    if (shapes_.is_divergent(&block)) {
      emit_parting(block, condition);
    } else if (condition != nullptr) {
      BasicBlock* if_true = unmasked_edge(block, branch.getSuccessor(0));
      builder_.CreateCondBr(agreed(condition), if_true, unmasked_edge(block, branch.getSuccessor(1)));
    } else if (branch.getNumSuccessors() == 1) {
      builder_.CreateBr(unmasked_edge(block, branch.getSuccessor(0)));
    } else {
      builder_.CreateRet(builder_.getInt32(0));
    }
  }

  // A group of one lane agrees with itself even on a varying condition.
  Value* agreed(Value* condition) {
    return shapes_.shape(condition).is_uniform() ? values_.first(condition) : values_.bits(condition);
  }

  void emit_parting(BasicBlock& block, Value* condition) {
    BasicBlock* if_all = nullptr;
    BasicBlock* if_none = nullptr;
    if (keeps_unmasked_paths(block)) {
      if_all = unmasked_edge(block, block.getTerminator()->getSuccessor(0));
      if_none = unmasked_edge(block, block.getTerminator()->getSuccessor(1));
    }
    if (const LaneShape shape = shapes_.shape(condition); if_all != nullptr && shape.is_flat()) {
      BasicBlock* agreeing = builder_.new_block("agreeing");
      BasicBlock* unsure = builder_.new_block("unsure");
      builder_.branch_usually(values_.holds(condition), agreeing, unsure);
      builder_.SetInsertPoint(agreeing);
      builder_.CreateCondBr(values_.first(condition), if_all, if_none);
      builder_.SetInsertPoint(unsure);
    }
    Value* where_true = lanes_taking_branch(condition);
    if (if_all != nullptr) {
      continue_unless(builder_.CreateICmpEQ(where_true, builder_.all_lanes()), if_all);
      continue_unless(builder_.CreateIsNull(where_true), if_none);
    }
    edges_.split_lanes(block, where_true);
    enter_masked_region(&block, flow_.meeting_point(&block));
  }

  // Masked code. The builder has no block while nothing can reach its place in the sequence.

  void merge_with(BasicBlock* unfinished) {
    if (unfinished == nullptr) return;
    if (builder_.GetInsertBlock() != nullptr) {
      BasicBlock* merged = builder_.new_block("entered");
      builder_.CreateBr(merged);
      llvm::IRBuilder<>(unfinished).CreateBr(merged);
      unfinished = merged;
    }
    builder_.SetInsertPoint(unfinished);
  }

  void emit_masked_region(BasicBlock* meeting, const Entries& entries) {
    builder_.ClearInsertionPoint();
    awaited_.clear();
    if (entries.contains(nullptr)) {
      merge_with(entries.at(nullptr));
      awaited_.insert(flow_.order().front());
    }
    if (meeting == nullptr) {
      emit_sequence(nullptr, flow_.order().size(), entries);
      builder_.CreateRet(builder_.getInt32(0));
      return;
    }
    emit_sequence(flow_.loops().getLoopFor(meeting), flow_.position(meeting), entries);
    edges_.take_waiting(*meeting);
    builder_.CreateBr(unmasked(meeting));
  }

  unsigned end_of(const Loop& loop) const { return flow_.position(loop.getHeader()) + loop.getNumBlocks(); }

  // One pass over the blocks of `level`, or of the kernel if that is null, up to a position.
  void emit_sequence(const Loop* level, unsigned end, const Entries& entries,
                     const LoopTargets* targets = nullptr) {
    unsigned position = level != nullptr ? flow_.position(level->getHeader()) : 0;
    while (position < end) {
      BasicBlock* block = flow_.order()[position];
      if (const Loop* loop = flow_.loops().getLoopFor(block); loop != level) {
        finish_iteration(*loop, entries);
        if (awaited_.contains(block)) emit_masked_loop(*loop);
        position = end_of(*loop);
        continue;
      }
      if (awaited_.erase(block)) emit_masked(*block, targets);
      if (entries.contains(block)) {
        merge_with(entries.at(block));
        awaited_.insert_range(llvm::successors(block));
      }
      ++position;
    }
  }

  // Lanes that part inside a loop end that iteration in a copy, so that the masked loop has a single entry.
  void finish_iteration(const Loop& loop, const Entries& entries) {
    const auto is_inside = [&](const auto& entry) {
      return entry.first != nullptr && loop.contains(entry.first);
    };
    if (llvm::none_of(entries, is_inside)) return;
    BasicBlock* from_outside = builder_.GetInsertBlock();
    const bool was_awaited = awaited_.erase(loop.getHeader());
    builder_.ClearInsertionPoint();
    emit_sequence(&loop, end_of(loop), entries);
    merge_with(from_outside);
    if (was_awaited) awaited_.insert(loop.getHeader());
  }

  void emit_masked_loop(const Loop& loop) {
    const LoopTargets targets = {builder_.new_block("repeat"), builder_.new_block("after_loop")};
    BasicBlock* top = builder_.new_block("masked_loop");
    builder_.CreateCondBr(edges_.has_waiting(*loop.getHeader()), top, targets.after);
    builder_.SetInsertPoint(targets.repeat);
    take_turn(&loop);
    builder_.CreateBr(top);

    builder_.SetInsertPoint(top);
    emit_sequence(&loop, end_of(loop), Entries(), &targets);
    builder_.CreateBr(targets.after);
    builder_.SetInsertPoint(targets.after);
    awaited_.erase(loop.getHeader());
  }

  // `targets` is given in the body of a masked loop, whose header then never lacks lanes.
  void emit_masked(BasicBlock& block, const LoopTargets* targets) {
    Value* lanes = edges_.take_waiting(block);
    const LaneBuilder::Values phi_values = edges_.take_phis(block);
    BasicBlock* next = builder_.new_block("next");
    BasicBlock* skipped = nullptr;
    if (!flow_.loops().isLoopHeader(&block)) {
      skipped = builder_.new_block("skipped");
      llvm::IRBuilder<>(skipped).CreateBr(next);
      continue_unless(builder_.CreateIsNull(lanes), skipped);
    }
    builder_.set_mask(lanes);
    emit_body(block, phi_values, skipped);
    emit_masked_branch(block, next, targets);
    awaited_.insert_range(llvm::successors(&block));
    builder_.SetInsertPoint(next);
  }

  void emit_masked_branch(BasicBlock& block, BasicBlock* next, const LoopTargets* targets) {
    const auto repeats = [&](const BasicBlock* to) {
      return targets != nullptr && flow_.is_back_edge(&block, to);
    };
    const auto follow = [&](const BasicBlock* to) {
      edges_.send_lanes(block, *to);
      builder_.CreateBr(repeats(to) ? targets->repeat : next);
    };
    const llvm::Instruction& branch = *block.getTerminator();
    Value* condition = condition_of(block);
    if (shapes_.is_divergent(&block)) {
      edges_.split_lanes(block, lanes_taking_branch(condition));
      for (const BasicBlock* to : llvm::successors(&block)) {
        if (repeats(to)) continue_unless(edges_.has_waiting(*to), targets->repeat);
      }
      builder_.CreateBr(next);
    } else if (condition != nullptr) {
      BasicBlock* if_true = builder_.new_block("if_true");
      continue_unless(agreed(condition), if_true);
      follow(branch.getSuccessor(1));
      builder_.SetInsertPoint(if_true);
      follow(branch.getSuccessor(0));
    } else if (branch.getNumSuccessors() == 1) {
      follow(branch.getSuccessor(0));
    } else {
      builder_.CreateBr(next);
    }
  }

  const ControlFlow& flow_;
  const ShapeAnalysis& shapes_;
  const GroupLayout& layout_;
  const LoopTurns& turns_;
  LaneBuilder builder_;
  LaneValues values_;
  EdgeValues edges_;
  InstructionEmitter instructions_;
  unsigned inline_depth_;
  unsigned max_unmasked_depth_;

  llvm::DenseMap<const BasicBlock*, BlockSet> regions_;  // by meeting point
  llvm::DenseMap<const BasicBlock*, BasicBlock*> unmasked_;
  llvm::SmallVector<BasicBlock*> unemitted_;
  llvm::MapVector<BasicBlock*, Entries> partings_;  // by meeting point
  BlockSet awaited_;  // the blocks for which lanes may be waiting, at the builder's place in a masked region
};

}  // namespace

llvm::Function* emit_group(const ControlFlow& flow, const ShapeAnalysis& shapes, const GroupLayout& layout,
                           const WholeFunctions& functions, const LoopTurns& turns, const SimdUnit& simd) {
  llvm::Function& kernel = *flow.order().front()->getParent();
  llvm::IRBuilder<> types(kernel.getContext());
  llvm::SmallVector<llvm::Type*> parameters(kernel.getFunctionType()->params());
  parameters.append({types.getInt32Ty(), types.getPtrTy(), types.getPtrTy()});
  auto* function = llvm::Function::Create(llvm::FunctionType::get(types.getInt32Ty(), parameters, false),
                                          kernel.getLinkage(), "", kernel.getParent());
  function->addFnAttrs(llvm::AttrBuilder(kernel.getContext(), kernel.getAttributes().getFnAttrs()));
  function->setSubprogram(kernel.getSubprogram());
  GroupEmitter(*function, flow, shapes, layout, functions, turns, simd).emit();
  return function;
}

}  // namespace anywarp::cpu
