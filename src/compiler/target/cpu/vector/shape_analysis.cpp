#include "compiler/target/cpu/vector/shape_analysis.h"

#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/group_layout.h"
#include "compiler/target/cpu/vector/shape_rules.h"
#include "compiler/target/cpu/vector/whole_functions.h"

namespace anywarp::cpu {
namespace {

// Alignment is all that survives a loop, and keeping no more makes the analysis settle quickly.
void keep_low_bits(llvm::KnownBits& known) {
  constexpr unsigned kMaxBits = 12;
  if (known.getBitWidth() == 0) return;
  const unsigned bits = std::min({(known.Zero | known.One).countr_one(), kMaxBits, known.getBitWidth() - 1});
  known.Zero = known.Zero.getLoBits(bits);
  known.One = known.One.getLoBits(bits);
}

// Lanes that come by different ways or at different times usually still lie as far apart: after a loop that
// each runs up to its own bound, say. Uniform values seldom do.
LaneShape observed(const LaneShape& incoming) {
  if (incoming.offsets.empty()) return {};
  LaneShape shape;
  shape.certainty = Certainty::Guessed;
  shape.guard = Guard::Observed;
  shape.follows_join = true;
  shape.offsets = incoming.offsets;
  shape.first = llvm::KnownBits(incoming.first.getBitWidth());
  return shape;
}

LaneShape merge(LaneShape one, const LaneShape& other) {
  if (one.is_varying() || other.is_varying() || one.offsets != other.offsets) return {};
  if (!one.is_exact() || !other.is_exact()) return observed(one);
  one.first = one.first.intersectWith(other.first);
  return one;
}

LaneShape lane_index_shape(unsigned lanes) {
  LaneShape shape;
  shape.certainty = Certainty::Exact;
  shape.first = llvm::KnownBits::makeConstant(llvm::APInt(32, 0));
  if (lanes > 1) llvm::append_range(shape.offsets, llvm::seq<int64_t>(lanes));
  return shape;
}

}  // namespace

// Starts from the best case, and only ever worsens phis and branches, so it ends.
ShapeAnalysis::ShapeAnalysis(const ControlFlow& flow, unsigned lanes) : flow_(flow), lanes_(lanes) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const llvm::BasicBlock* block : flow.order()) changed |= update(*block);
  }
}

LaneShape ShapeAnalysis::shape(const llvm::Value* value) const {
  if (llvm::isa<llvm::Instruction>(value)) return shapes_.at(value);
  return uniform_shape(*value, flow_.order().front()->front());
}

bool ShapeAnalysis::update(const llvm::BasicBlock& block) {
  bool changed = false;
  for (const llvm::Instruction& instruction : block) {
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      changed |= update_phi(*phi);
    } else if (!instruction.getType()->isVoidTy()) {
      LaneShape result = shape_of_result(instruction);
      shapes_[&instruction] = std::move(result);
    }
  }
  const llvm::Value* condition = condition_of(block);
  if (condition != nullptr && lanes_ > 1 && !shape(condition).is_uniform() &&
      divergent_.insert(&block).second) {
    joins_.insert_range(flow_.joins(&block));
    changed = true;
  }
  return changed;
}

bool ShapeAnalysis::update_phi(const llvm::PHINode& phi) {
  std::optional<LaneShape> before;
  if (shapes_.contains(&phi)) before = shapes_.at(&phi);
  std::optional<LaneShape> merged = before;
  for (const llvm::Value* incoming : phi.incoming_values()) {
    const bool is_unvisited = llvm::isa<llvm::Instruction>(incoming) && !shapes_.contains(incoming);
    if (is_unvisited || llvm::isa<llvm::UndefValue>(incoming)) continue;
    merged = merge(merged.value_or(shape(incoming)), shape(incoming));
  }
  if (!merged) merged = LaneShape();
  if (is_join(phi.getParent())) merged = observed(*merged);
  // A boolean that is not exact is cheapest as a mask.
  if (phi.getType()->isIntegerTy(1) && !merged->is_exact()) merged = LaneShape();
  if (flow_.loops().isLoopHeader(phi.getParent())) keep_low_bits(merged->first);
  shapes_[&phi] = *merged;
  return !before || before->certainty != merged->certainty || before->first != merged->first;
}

LaneShape ShapeAnalysis::shape_of_result(const llvm::Instruction& instruction) const {
  const auto uniform_if = [&](bool condition) {
    return condition ? uniform_shape(instruction, instruction) : LaneShape();
  };
  const auto is_uniform = [&](unsigned operand) {
    return shape(instruction.getOperand(operand)).is_uniform();
  };
  if (is_lane_index(instruction)) return lane_index_shape(lanes_);
  if (is_access(instruction)) return uniform_if(llvm::isa<llvm::LoadInst>(instruction) && is_uniform(0));
  if (const std::optional<ir::Intrinsic> intrinsic = ir::called_intrinsic(instruction)) {
    if (intrinsic == ir::Intrinsic::Ballot) return uniform_if(is_uniform(0));
    if (intrinsic == ir::Intrinsic::Shuffle) {
      const LaneShape sources = shape(instruction.getOperand(2));
      if (is_uniform(1) || is_uniform(2) || !sources.is_constant())
        return uniform_if(is_uniform(1) || is_uniform(2));
      return shuffled_shape(shape(instruction.getOperand(1)), source_lanes(sources, lanes_));
    }
    return uniform_if(ir::info(*intrinsic).variation == ir::Variation::Uniform);
  }
  llvm::SmallVector<LaneShape, 3> operands;
  for (const llvm::Value* input : ir::inputs_of(instruction)) operands.push_back(shape(input));
  if (is_whole_call(instruction))
    return uniform_if(!is_warp_call(instruction) &&
                      llvm::all_of(operands, std::mem_fn(&LaneShape::is_uniform)));
  return derive_shape(instruction, operands, lanes_);
}

}  // namespace anywarp::cpu
