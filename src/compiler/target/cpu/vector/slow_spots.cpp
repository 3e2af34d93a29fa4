#include "compiler/target/cpu/vector/slow_spots.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include <set>

#include "compiler/target/cpu/accesses.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;

std::optional<SlowCause> cause_in(const Instruction& instruction, const ControlFlow& flow,
                                  const ShapeAnalysis& shapes) {
  if (is_access(instruction)) {
    const LaneShape address = shapes.shape(address_of(instruction));
    if (is_read_modify_write(instruction))
      return address.is_uniform() ? std::nullopt : std::optional(SlowCause::Atomic);
    if (!address.is_varying()) return std::nullopt;
    return llvm::isa<llvm::LoadInst>(instruction) ? SlowCause::Gather : SlowCause::Scatter;
  }
  // A bounds check parts the lanes of few groups.
  const llvm::BasicBlock* block = instruction.getParent();
  if (!instruction.isTerminator() || !shapes.is_divergent(block) ||
      !shapes.shape(condition_of(*block)).is_varying())
    return std::nullopt;
  const llvm::Loop* loop = flow.loops().getLoopFor(block);
  return loop != nullptr && loop->isLoopExiting(block) ? SlowCause::DivergentLoop
                                                       : SlowCause::DivergentBranch;
}

}  // namespace

std::vector<SlowSpot> find_slow_spots(const ControlFlow& flow, const ShapeAnalysis& shapes) {
  constexpr size_t kMaxSpots = 8;
  std::vector<const llvm::BasicBlock*> blocks(flow.order().begin(), flow.order().end());
  std::ranges::sort(blocks, {}, [&](const llvm::BasicBlock* block) {
    return std::pair(~flow.loops().getLoopDepth(block), flow.position(block));
  });
  std::vector<SlowSpot> spots;
  std::set<std::tuple<SlowCause, std::string, uint32_t>> seen;
  for (const llvm::BasicBlock* block : blocks) {
    for (const Instruction& instruction : *block) {
      // Code that LLVM made up has no line, nor do the tests that rerolling adds.
      const llvm::DILocation* place = instruction.getDebugLoc().get();
      const std::optional<SlowCause> cause = cause_in(instruction, flow, shapes);
      if (!cause || place == nullptr || place->getLine() == 0) continue;
      if (seen.emplace(*cause, place->getFilename(), place->getLine()).second)
        spots.push_back(
            {*cause, place->getFilename().str(), place->getLine(), flow.loops().getLoopDepth(block)});
      if (spots.size() == kMaxSpots) return spots;
    }
  }
  return spots;
}

}  // namespace anywarp::cpu
