#include "compiler/target/cpu/vector/tuning.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/canonicalise.h"

namespace anywarp::cpu {
namespace {

bool only_walks(const llvm::Loop& loop, const ShapeAnalysis& shapes) {
  constexpr size_t kMaxInstructionsPerGather = 8;
  const llvm::BasicBlock& body = *loop.getHeader();
  // The other blocks may only decide when to leave.
  const auto has_work = [&](const llvm::BasicBlock* block) {
    return block != &body && (!block->phis().empty() || llvm::any_of(*block, is_access));
  };
  if (llvm::any_of(loop.blocks(), has_work) || !shapes.is_divergent(&body)) return false;
  // One thread alone would wait for each load before it could start the next.
  const bool chases = llvm::any_of(body.phis(), [&](const llvm::PHINode& phi) {
    return phi.getType()->isIntegerTy() && !phi.hasOneUse() && induction_steps(phi, loop, shapes).empty();
  });
  size_t gathers = 0;
  for (const llvm::Instruction& access : llvm::make_filter_range(body, is_access)) {
    const LaneShape shape = shapes.shape(address_of(access));
    if (!shape.is_varying() && !shape.is_flat()) return false;
    gathers += shape.is_varying() ? 1 : 0;
  }
  return !chases && body.size() <= kMaxInstructionsPerGather * (gathers + 1) && gathers != 0;
}

}  // namespace

unsigned useful_lanes(const llvm::Function& kernel, const SimdUnit& simd) {
  constexpr unsigned kMaxRegistersPerValue = 4;
  // Compile time grows with the machine instructions, and so do misses in the instruction cache.
  constexpr unsigned kMaxMachineInstructions = 16'000;
  const unsigned affordable = llvm::bit_floor(kMaxMachineInstructions / kernel.getInstructionCount());
  return simd.lanes * std::clamp(affordable, 1U, kMaxRegistersPerValue);
}

bool masks_cost_little(const llvm::BasicBlock& branch, const ControlFlow& flow, const ShapeAnalysis& shapes,
                       const SimdUnit& simd) {
  constexpr size_t kMinInstructions = 100;
  constexpr size_t kMinInstructionsPerAccess = 24;
  if (!simd.has_mask_registers()) return false;
  size_t instructions = 0;
  size_t accesses = 0;
  for (const llvm::BasicBlock* block : flow.region(&branch)) {
    // Without masks, such a test is one scalar comparison.
    if (flow.loops().getLoopFor(block) != nullptr && shapes.is_divergent(block) &&
        shapes.shape(condition_of(*block)).is_guarded())
      return false;
    instructions += block->size();
    accesses += llvm::count_if(*block, [&](const llvm::Instruction& instruction) {
      return is_access(instruction) && !shapes.shape(address_of(instruction)).is_uniform();
    });
  }
  return instructions >= std::max(kMinInstructions, kMinInstructionsPerAccess * accesses);
}

unsigned depth_for_inline_accesses(const ControlFlow& flow) {
  constexpr size_t kFewAccesses = 96;
  constexpr size_t kFewAccessesInLoops = 192;
  size_t all = 0;
  size_t in_loops = 0;
  for (const llvm::BasicBlock* block : flow.order()) {
    const size_t accesses = llvm::count_if(*block, [](const llvm::Instruction& instruction) {
      return is_access(instruction) && space_of(instruction) != ir::Parameter &&
             !instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load);
    });
    all += accesses;
    in_loops += flow.loops().getLoopFor(block) != nullptr ? accesses : 0;
  }
  if (all <= kFewAccesses) return 0;
  return in_loops <= kFewAccessesInLoops ? 1 : std::numeric_limits<unsigned>::max();
}

unsigned lanes_within_registers(const ControlFlow& flow, const ShapeAnalysis& shapes, const SimdUnit& simd) {
  unsigned most_words = 1;
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder()) {
    unsigned words = 0;
    for (const llvm::PHINode& phi : loop->getHeader()->phis()) {
      if (shapes.shape(&phi).is_varying())
        words += llvm::divideCeil(phi.getType()->getScalarSizeInBits(), 32);
    }
    most_words = std::max(most_words, words);
  }
  return simd.lanes * std::max(llvm::bit_floor(simd.registers() * 3 / 4 / most_words), 1U);
}

unsigned accumulators_at_once(const SimdUnit& simd, unsigned lanes) {
  return std::max<unsigned>(simd.registers() / 2 / llvm::divideCeil(lanes, simd.lanes), 1);
}

bool is_faster_without_lanes(const ControlFlow& flow, const ShapeAnalysis& shapes) {
  constexpr size_t kMaxOtherInstructions = 100;
  size_t others = 0;
  size_t walking = 0;
  for (const llvm::BasicBlock* block : flow.order()) {
    const llvm::Loop* loop = flow.loops().getLoopFor(block);
    if (flow.loops().isLoopHeader(block) && !only_walks(*loop, shapes)) return false;
    (loop != nullptr ? walking : others) += block->size();
  }
  return walking != 0 && others <= kMaxOtherInstructions;
}

Stride stride_of(const llvm::Loop& loop, const ShapeAnalysis& shapes, unsigned block_threads) {
  bool streams = false;
  bool ends_by_thread = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    const auto is_exiting = [&](const llvm::BasicBlock* next) {
      return loop.contains(next) && loop.isLoopExiting(next);
    };
    ends_by_thread |= condition_of(*block) != nullptr && shapes.shape(condition_of(*block)).is_guarded() &&
                      (is_exiting(block) || llvm::any_of(llvm::successors(block), is_exiting));
    for (const llvm::Instruction& instruction : *block) {
      if (ir::has_effect(instruction, ir::Effect::BlockCollective)) return Stride::Other;
      streams |= is_access(instruction) && !is_private_to_worker(space_of(instruction)) &&
                 shapes.shape(address_of(instruction)).stride() != 0;
    }
  }
  Stride stride = Stride::Other;
  if (!streams || !ends_by_thread) return stride;
  for (const llvm::PHINode& phi : loop.getHeader()->phis()) {
    for (const llvm::Value* step : induction_steps(phi, loop, shapes)) {
      const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(step);
      if (constant == nullptr) return Stride::Grid;
      if (constant->getValue().abs().uge(block_threads)) stride = Stride::Block;
    }
  }
  return stride;
}

}  // namespace anywarp::cpu
