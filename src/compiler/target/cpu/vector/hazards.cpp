#include "compiler/target/cpu/vector/hazards.h"

#include <fmt/core.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/group_layout.h"
#include "compiler/target/cpu/vector/widen_instruction.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;
using Predicate = llvm::function_ref<bool(const Instruction&)>;

std::string describe(std::string_view what, const Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (location == nullptr || location->getLine() == 0) return std::string(what);
  return fmt::format("{} ({}:{})", what, std::string_view(location->getFilename()), location->getLine());
}

bool is_barrier(const Instruction& instruction) {
  return ir::has_effect(instruction, ir::Effect::BlockCollective);
}

bool is_unaligned_barrier(const Instruction& instruction) {
  return is_barrier(instruction) && llvm::cast<llvm::Constant>(instruction.getOperand(0))->isNullValue();
}

// The kernel parameters that a host address is computed from; empty if it may come from elsewhere.
llvm::SmallPtrSet<const llvm::Value*, 4> source_parameters(const llvm::Value* address) {
  llvm::SmallPtrSet<const llvm::Value*, 4> parameters;
  llvm::SmallPtrSet<const llvm::Value*, 16> seen;
  llvm::SmallVector<const llvm::Value*> work = {address};
  while (!work.empty()) {
    const auto* part = llvm::dyn_cast<Instruction>(work.pop_back_val());
    if (part == nullptr || !part->getType()->isIntegerTy(64) || !seen.insert(part).second) continue;
    if (!is_access(*part)) {
      llvm::append_range(work, part->operand_values());
    } else if (space_of(*part) == ir::Parameter && llvm::isa<llvm::Constant>(address_of(*part))) {
      parameters.insert(address_of(*part));
    } else {
      return {};
    }
  }
  return parameters;
}

// Different pointer parameters are taken for different arrays. That is enough for find_late_write, which
// keeps what NVIDIA's GPUs do rather than what CUDA promises.
bool may_read_from(const Instruction& read, const Instruction& write) {
  if (!is_access(read) || llvm::isa<llvm::StoreInst>(read) ||
      read.hasMetadata(llvm::LLVMContext::MD_invariant_load)) {
    return false;
  }
  const unsigned one = space_of(read);
  const unsigned other = space_of(write);
  if (one == ir::Local || other == ir::Local) return false;
  if (one == ir::Shared || other == ir::Shared)
    return one == other || one == ir::Generic || other == ir::Generic;
  const auto sources = source_parameters(address_of(read));
  const auto targets = source_parameters(address_of(write));
  return sources.empty() || targets.empty() || llvm::set_intersects(sources, targets);
}

// Warp operations of one kind meet if they name the same members.
bool can_meet(const Instruction& one, const Instruction& other) {
  if (ir::called_intrinsic(one) != ir::called_intrinsic(other)) return false;
  const llvm::Value* members = one.getOperand(0);
  const llvm::Value* other_members = other.getOperand(0);
  return members == other_members || !llvm::isa<llvm::Constant>(members) ||
         !llvm::isa<llvm::Constant>(other_members);
}

// Whether a warp operation can involve only lanes that took the same side of a branch.
bool has_own_members(const Instruction& call, const BlockSet& side) {
  if (ir::called_intrinsic(call) == ir::Intrinsic::ActiveMask) return true;
  const auto* members = llvm::dyn_cast<Instruction>(call.getOperand(0));
  if (members == nullptr || !side.contains(members->getParent())) return false;
  const std::optional<ir::Intrinsic> source = ir::called_intrinsic(*members);
  return source == ir::Intrinsic::ActiveMask ||
         (source == ir::Intrinsic::Ballot && has_own_members(*members, side));
}

class HazardSearch {
 public:
  explicit HazardSearch(const ControlFlow& flow) : flow_(flow) {
    for (const llvm::BasicBlock* block : flow.order()) {
      for (const Instruction& instruction : *block) {
        if (is_barrier(instruction)) barrier_blocks_.insert(block);
        if (is_barrier(instruction) || ir::has_effect(instruction, ir::Effect::WarpCollective) ||
            is_access(instruction)) {
          candidates_.push_back(&instruction);
        }
      }
    }
  }

  std::optional<std::string> after(const llvm::BasicBlock* branch) const {
    for (const unsigned side : {0U, 1U}) {
      const llvm::BasicBlock* one = branch->getTerminator()->getSuccessor(side);
      const llvm::BasicBlock* other = branch->getTerminator()->getSuccessor(1 - side);
      if (std::optional<std::string> hazard = between_sides(branch, one, other)) return hazard;
      if (const Instruction* write = find_late_write(branch, one, other)) {
        return describe("threads can write memory and exit while others of their warp wait at a barrier",
                        *write);
      }
    }
    return std::nullopt;
  }

 private:
  const Instruction* find(const BlockSet& blocks, Predicate wanted) const {
    const auto* found = llvm::find_if(candidates_, [&](const Instruction* candidate) {
      return blocks.contains(candidate->getParent()) && wanted(*candidate);
    });
    return found != candidates_.end() ? *found : nullptr;
  }

  BlockSet ahead(const llvm::BasicBlock* branch, const llvm::BasicBlock* side) const {
    if (flow_.is_back_edge(branch, side)) return {};
    return flow_.reachable(side, flow_.meeting_point(branch), false);
  }

  std::optional<std::string> between_sides(const llvm::BasicBlock* branch, const llvm::BasicBlock* one,
                                           const llvm::BasicBlock* other) const {
    constexpr std::string_view kSplitBarrier = "threads of a warp can wait at different barriers";
    const BlockSet others = ahead(branch, other);
    const BlockSet only_one = llvm::set_difference(ahead(branch, one), others);
    const Instruction* barrier = find(only_one, is_barrier);
    if (barrier != nullptr && find(others, is_barrier) != nullptr) return describe(kSplitBarrier, *barrier);

    // Without .aligned, the other lanes may even arrive after the place where both sides meet.
    const BlockSet repeated = flow_.reachable(one, flow_.meeting_point(branch), true);
    barrier = find(llvm::set_difference(repeated, others), is_unaligned_barrier);
    if (barrier != nullptr && find(flow_.reachable(other, nullptr, true), is_barrier) != nullptr) {
      return describe(kSplitBarrier, *barrier);
    }

    const BlockSet only_other = llvm::set_difference(others, ahead(branch, one));
    const Instruction* call = find(only_one, [&](const Instruction& candidate) {
      const auto meets = [&](const Instruction& other_call) {
        return can_meet(candidate, other_call) && !has_own_members(other_call, only_other);
      };
      return ir::has_effect(candidate, ir::Effect::WarpCollective) && !has_own_members(candidate, only_one) &&
             find(only_other, meets) != nullptr;
    });
    if (call != nullptr)
      return describe("a warp operation can meet its counterpart in another branch", *call);
    return std::nullopt;
  }

  // The blocks that lanes can finish from `start` on without coming to a barrier.
  BlockSet before_any_barrier(const llvm::BasicBlock* start) const {
    BlockSet found;
    llvm::SmallVector<const llvm::BasicBlock*> work = {start};
    while (!work.empty()) {
      const llvm::BasicBlock* block = work.pop_back_val();
      if (!barrier_blocks_.contains(block) && found.insert(block).second)
        llvm::append_range(work, llvm::successors(block));
    }
    return found;
  }

  // A barrier waits until the other threads have exited, so it sees their last writes. Here those lanes would
  // still be waiting for their turn.
  const Instruction* find_late_write(const llvm::BasicBlock* branch, const llvm::BasicBlock* one,
                                     const llvm::BasicBlock* other) const {
    const Instruction* barrier = find(flow_.reachable(one, flow_.meeting_point(branch), true), is_barrier);
    if (barrier == nullptr) return nullptr;
    const BlockSet after_barrier = flow_.reachable(barrier->getParent(), nullptr, true);
    return find(before_any_barrier(other), [&](const Instruction& write) {
      const auto reads_it = [&](const Instruction& read) {
        const bool is_earlier = read.getParent() == barrier->getParent() && read.comesBefore(barrier) &&
                                flow_.loops().getLoopFor(read.getParent()) == nullptr;
        return !is_earlier && may_read_from(read, write);
      };
      return is_access(write) && write.mayWriteToMemory() &&
             flow_.position(write.getParent()) > flow_.position(barrier->getParent()) &&
             find(after_barrier, reads_it) != nullptr;
    });
  }

  const ControlFlow& flow_;
  llvm::SmallVector<const Instruction*> candidates_;
  BlockSet barrier_blocks_;
};

bool is_supported(const Instruction& instruction) {
  return llvm::isa<llvm::PHINode, llvm::BranchInst, llvm::ReturnInst, llvm::UnreachableInst, llvm::FenceInst>(
             instruction) ||
         is_access(instruction) || ir::called_intrinsic(instruction) || can_widen(instruction);
}

}  // namespace

std::optional<std::string> find_hazard(const ControlFlow& flow, const ShapeAnalysis& shapes,
                                       llvm::ArrayRef<PollingLoop> polling_loops) {
  const HazardSearch search(flow);
  for (const llvm::BasicBlock* block : flow.order()) {
    for (const Instruction& instruction : *block) {
      if (!is_supported(instruction) && !is_lane_index(instruction)) {
        return describe(fmt::format("a {} has no vector form", instruction.getOpcodeName()), instruction);
      }
    }
    if (!shapes.is_divergent(block)) continue;
    for (const auto& [loop, rereads_one_address] : polling_loops) {
      if (rereads_one_address && flow.region(block).contains(loop->getHeader())) {
        return describe("threads of a warp can wait for each other in a loop",
                        *loop->getHeader()->getTerminator());
      }
    }
    if (std::optional<std::string> hazard = search.after(block)) return hazard;
  }
  return std::nullopt;
}

}  // namespace anywarp::cpu
