#include "compiler/target/gpu/structurise.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/uniformity.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/target/gpu/collectives.h"
#include "compiler/target/gpu/nesting.h"
#include "compiler/target/gpu/variables.h"

namespace anywarp::gpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

// Drivers limit nesting, some of them silently. Past this depth a block follows its dominator, under its
// flag.
constexpr unsigned kMaxDepth = 24;
// A vote to skip code costs as much as one collective in it.
constexpr unsigned kCollectivesWorthVote = 3;

struct Needs {
  Scope scope = Scope::None;
  unsigned collectives = 0;

  void add(const Needs& other) {
    scope = std::max(scope, other.scope);
    collectives += other.collectives;
  }
};

bool is_true(Value* value) { return llvm::PatternMatch::match(value, llvm::PatternMatch::m_One()); }

class Structuriser {
 public:
  explicit Structuriser(const Kernel& kernel)
      : kernel_(kernel),
        flow_(kernel.function),
        nesting_(flow_),
        uniformity_(kernel.uniformity(flow_)),
        b_(BasicBlock::Create(kernel.function.getContext(), "entry", &kernel.function,
                              &kernel.function.getEntryBlock())),
        collectives_(kernel, b_) {}

  Constructs run() {
    for (const BasicBlock* block : llvm::reverse(flow_.order())) sum_needs(*block);
    BasicBlock* start = flow_.order().front();
    start_scope(nullptr);
    for (Instruction& variable : llvm::make_early_inc_range(*start)) {
      if (llvm::isa<llvm::AllocaInst>(variable)) variable.moveBefore(tops_.at(nullptr)->getIterator());
    }
    emit_tree(start, b_.getTrue());
    b_.CreateRetVoid();
    for (BasicBlock* block : flow_.order()) block->dropAllReferences();
    for (BasicBlock* block : flow_.order()) block->eraseFromParent();
    demote_undominated_values(kernel_.function,
                              [&](const Instruction& value) { return resets_.lookup(value.getParent()); });
    return b_.take_constructs();
  }

 private:
  void sum_needs(const BasicBlock& block) {
    Needs needs;
    for (const Instruction& instruction : block) {
      const Scope scope = scope_of(kernel_, instruction);
      if (scope != Scope::None) needs.add({scope, 1});
    }
    for (const BasicBlock* child : nesting_.node(&block).inside) needs.add(tree_needs_.at(child));
    if (flow_.loops().isLoopHeader(&block) && needs.scope != Scope::None)
      needs.collectives += kCollectivesWorthVote;
    body_needs_[&block] = needs;
    for (const BasicBlock* child : nesting_.node(&block).after_loop) needs.add(tree_needs_.at(child));
    tree_needs_[&block] = needs;
  }

  // The invocations that must agree on running code with these needs, if the kernel's own branches do not
  // see to that.
  Scope scope_to_align(const BasicBlock& block, const Needs& needs) const {
    const Agreement agreement = uniformity_.of_execution(block);
    const bool is_one_warp =
        needs.scope == Scope::Subgroup &&
        (kernel_.target.has_independent_subgroups ||
         (kernel_.has_warp_layout && kernel_.warp_lanes >= kernel_.target.subgroup_lanes));
    return agreement == Agreement::Block || (agreement == Agreement::Warp && is_one_warp) ? Scope::None
                                                                                          : needs.scope;
  }

  // Makes the place where the variables of a loop's blocks are reset, for each iteration.
  void start_scope(const llvm::Loop* loop) {
    BasicBlock* next = BasicBlock::Create(b_.getContext(), "", &kernel_.function);
    tops_[loop] = b_.CreateBr(next);
    b_.SetInsertPoint(next);
  }

  // The block's flag, or the variable of one of its phis.
  Value* variable_of(const BasicBlock* block, const llvm::PHINode* phi = nullptr) {
    Value*& variable = variables_[phi != nullptr ? static_cast<const Value*>(phi) : block];
    if (variable != nullptr) return variable;
    const llvm::Loop* loop = flow_.loops().getLoopFor(block);
    if (flow_.loops().isLoopHeader(block)) loop = loop->getParentLoop();
    Value* initial =
        phi != nullptr ? static_cast<Value*>(llvm::UndefValue::get(phi->getType())) : b_.getFalse();
    return variable = new_variable(kernel_.function, initial, tops_.at(loop));
  }

  Value* read_flag(const BasicBlock* block) { return b_.CreateLoad(b_.getInt1Ty(), variable_of(block)); }

  // A thread's last store to a phi's variable comes from the block that it arrives by, so no branch is
  // needed.
  void leave(BasicBlock& block) {
    Value* condition = condition_of(block);
    if (condition == nullptr || block.getUniqueSuccessor() != nullptr) condition = nullptr;
    for (const auto [side, next] : llvm::enumerate(llvm::successors(&block))) {
      for (const llvm::PHINode& phi : next->phis())
        b_.CreateStore(phi.getIncomingValueForBlock(&block), variable_of(next, &phi));
      b_.CreateStore(condition == nullptr ? b_.getTrue()
                     : side == 0          ? condition
                                          : b_.CreateNot(condition),
                     variable_of(next));
    }
  }

  void emit_code(BasicBlock& block, Value* active) {
    const auto is_collective = [&](const Instruction* instruction) {
      return scope_of(kernel_, *instruction) != Scope::None;
    };
    const auto note_resets = [&] {
      resets_[b_.GetInsertBlock()] = tops_.at(flow_.loops().getLoopFor(&block));
    };
    // The phis stay until the end, because a latch still needs their incoming values.
    for (llvm::PHINode& phi : block.phis())
      phi.replaceAllUsesWith(b_.CreateLoad(phi.getType(), variable_of(&block, &phi)));
    note_resets();
    const auto instructions =
        llvm::to_vector(llvm::make_pointer_range(llvm::make_range(block.getFirstNonPHIIt(), block.end())));
    for (llvm::ArrayRef<Instruction*> left = instructions; !left.empty();) {
      const llvm::ArrayRef<Instruction*> run =
          is_collective(left.front()) ? left.take_while(is_collective) : left.take_until(is_collective);
      left = left.drop_front(run.size());
      if (is_collective(run.front())) {
        collectives_.lower(run, active);
      } else {
        b_.when(active, [&] {
          note_resets();
          for (Instruction* instruction : run) {
            if (instruction->isTerminator())
              leave(block);
            else
              instruction->moveBefore(*b_.GetInsertBlock(), b_.GetInsertBlock()->end());
          }
        });
      }
      note_resets();
    }
  }

  bool can_branch_to(const BasicBlock* block) const {
    return b_.depth() < kMaxDepth && scope_to_align(*block, tree_needs_.at(block)) == Scope::None;
  }

  bool is_reached_by_all(const BasicBlock* parent, const BasicBlock* child) const {
    while (parent != nullptr && flow_.position(parent) < flow_.position(child))
      parent = flow_.meeting_point(parent);
    return parent == child;
  }

  bool are_two_sides(const BasicBlock* parent, llvm::ArrayRef<BasicBlock*> children) const {
    return children.size() >= 2 && llvm::all_of(children.take_front(2), [&](const BasicBlock* side) {
             return side->getSinglePredecessor() == parent && can_branch_to(side);
           });
  }

  void emit_children(const BasicBlock* parent, llvm::ArrayRef<BasicBlock*> children, Value* active) {
    if (is_true(active) && children.data() == nesting_.node(parent).inside.data() &&
        are_two_sides(parent, children)) {
      b_.when(
          read_flag(children[0]), [&] { emit_tree(children[0], active); },
          [&] { emit_tree(children[1], active); });
      children = children.drop_front(2);
    }
    for (BasicBlock* child : children) {
      const bool is_certain = is_reached_by_all(parent, child);
      Value* flag = is_certain ? active : read_flag(child);
      const Needs& needs = tree_needs_.at(child);
      if (can_branch_to(child)) {
        b_.when(flag, [&] { emit_tree(child, b_.getTrue()); });
      } else if (!is_certain && b_.depth() < kMaxDepth && needs.collectives >= kCollectivesWorthVote) {
        b_.when(collectives_.any(flag, needs.scope), [&] { emit_tree(child, flag); });
      } else {
        emit_tree(child, flag);
      }
    }
  }

  void emit_loop(BasicBlock* header, Value* active) {
    const Scope scope = scope_to_align(*header, body_needs_.at(header));
    if (scope == Scope::None && !is_true(active))
      return b_.when(active, [&] { emit_loop(header, b_.getTrue()); });
    b_.loop([&] {
      start_scope(flow_.loops().getLoopFor(header));
      Value* is_looping = scope == Scope::None ? active : read_flag(header);
      b_.CreateStore(b_.getFalse(), variable_of(header));
      emit_code(*header, is_looping);
      emit_children(header, nesting_.node(header).inside, is_looping);
      return scope == Scope::None ? read_flag(header) : collectives_.any(read_flag(header), scope);
    });
  }

  void emit_tree(BasicBlock* block, Value* active) {
    if (flow_.loops().isLoopHeader(block)) {
      emit_loop(block, active);
      emit_children(block, nesting_.node(block).after_loop, active);
    } else {
      emit_code(*block, active);
      emit_children(block, nesting_.node(block).inside, active);
    }
  }

  const Kernel& kernel_;
  const ControlFlow flow_;
  const Nesting nesting_;
  const Uniformity uniformity_;
  StructuredBuilder b_;
  Collectives collectives_;
  // A body is a block with what is inside it, and a tree has what comes after its loop too.
  llvm::DenseMap<const BasicBlock*, Needs> body_needs_, tree_needs_;
  llvm::DenseMap<const Value*, Value*> variables_;
  llvm::DenseMap<const llvm::Loop*, Instruction*> tops_;
  llvm::DenseMap<const BasicBlock*, Instruction*> resets_;
};

}  // namespace

Constructs structurise(const Kernel& kernel) { return Structuriser(kernel).run(); }

bool needs_counters(const Kernel& kernel) {
  llvm::SmallVector<const BasicBlock*> blocks;
  for (const Instruction* instruction : ir::instructions_of(kernel.function)) {
    if (ir::called_intrinsic(*instruction) == ir::Intrinsic::BarrierCount) return true;
    if (scope_of(kernel, *instruction) == Scope::Workgroup) blocks.push_back(instruction->getParent());
  }
  if (blocks.empty()) return false;
  const ControlFlow flow(kernel.function);
  const Uniformity uniformity = kernel.uniformity(flow);
  return llvm::any_of(
      blocks, [&](const BasicBlock* block) { return uniformity.of_execution(*block) != Agreement::Block; });
}

}  // namespace anywarp::gpu
