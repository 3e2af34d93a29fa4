#include "compiler/target/cpu/vector/tuning.h"

#include "compiler/ir/intrinsics.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/canonicalise.h"

namespace anywarp::cpu {

unsigned choose_lanes(const ControlFlow& /*flow*/, const ShapeAnalysis& /*shapes*/, const SimdUnit& /*simd*/,
                      unsigned widest) {
  if (const char* lanes = getenv("AW_LANES")) return std::min<unsigned>(widest, atoi(lanes));
  return widest;
}

bool strides_over_block(const llvm::Loop& loop, const ShapeAnalysis& shapes, unsigned block_threads) {
  if (getenv("AW_NOYIELD")) return false;
  bool streams = false;
  bool ends_by_thread = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    ends_by_thread |= loop.isLoopExiting(block) && shapes.shape(condition_of(*block)).is_guarded();
    for (const llvm::Instruction& instruction : *block) {
      if (ir::has_effect(instruction, ir::Effect::BlockCollective)) return false;
      streams |= is_access(instruction) && !is_private_to_worker(space_of(instruction)) &&
                 shapes.shape(address_of(instruction)).stride() != 0;
    }
  }
  const auto is_long = [&](const llvm::Value* step) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(step);
    return constant == nullptr || constant->getValue().abs().uge(block_threads);
  };
  return streams && ends_by_thread && llvm::any_of(loop.getHeader()->phis(), [&](const llvm::PHINode& phi) {
           return llvm::any_of(induction_steps(phi, loop, shapes), is_long);
         });
}

}  // namespace anywarp::cpu
