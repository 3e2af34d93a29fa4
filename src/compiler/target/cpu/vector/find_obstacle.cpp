#include "compiler/target/cpu/vector/find_obstacle.h"

#include <fmt/core.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/hazards.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/group_layout.h"
#include "compiler/target/cpu/vector/whole_functions.h"
#include "compiler/target/cpu/vector/widen_instruction.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;

bool agree_in_low_bits(llvm::Function& kernel, llvm::Value* one, llvm::Value* other, unsigned bits) {
  const llvm::TargetLibraryInfoImpl no_library(kernel.getParent()->getTargetTriple());
  llvm::TargetLibraryInfo library(no_library);
  llvm::AssumptionCache assumptions(kernel);
  llvm::DominatorTree dominators(kernel);
  llvm::LoopInfo loops(dominators);
  llvm::ScalarEvolution evolution(kernel, library, assumptions, dominators, loops);
  const auto low_bits = [&](llvm::Value* value) {
    return evolution.getTruncateExpr(evolution.getSCEV(value),
                                     llvm::IntegerType::get(kernel.getContext(), bits));
  };
  return low_bits(one) == low_bits(other);
}

class LaneDivergence final : public Divergence {
 public:
  explicit LaneDivergence(const ShapeAnalysis& shapes) : shapes_(shapes) {}

  std::string_view group_name() const override { return "warp"; }
  bool splits_group(const llvm::BasicBlock& branch) const override { return shapes_.is_divergent(&branch); }
  bool splits_warp(const llvm::BasicBlock& branch) const override { return splits_group(branch); }

  bool singles_out(llvm::Value& condition, bool value) const override {
    using namespace llvm::PatternMatch;
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    const auto predicate = value ? llvm::CmpInst::ICMP_EQ : llvm::CmpInst::ICMP_NE;
    if (!match(&condition, m_SpecificICmp(predicate, m_Value(left), m_Value(right)))) return false;
    if (shapes_.shape(left).is_uniform()) std::swap(left, right);
    const LaneShape index = shapes_.shape(left);
    const llvm::SmallDenseSet<int64_t, 32> distinct(index.offsets.begin(), index.offsets.end());
    return shapes_.shape(right).is_uniform() && index.is_exact() && !index.is_flat() &&
           distinct.size() == index.offsets.size();
  }

  // Each lane keeps to its own column of a table.
  bool keep_apart(const Instruction& read, const Instruction& write) const override {
    constexpr uint64_t kMaxSpread = 1 << 20;
    auto* written = llvm::dyn_cast<Instruction>(address_of(write));
    if (written == nullptr || space_of(read) != space_of(write)) return false;
    const LaneShape shape = shapes_.shape(written);
    if (shape.certainty > Certainty::Likely || shape.stride() == 0 || shape.spread() > kMaxSpread)
      return false;
    return agree_in_low_bits(*written->getFunction(), address_of(read), written,
                             llvm::bit_width(shape.spread()));
  }

 private:
  const ShapeAnalysis& shapes_;
};

bool is_supported(const Instruction& instruction) {
  return llvm::isa<llvm::PHINode, llvm::BranchInst, llvm::ReturnInst, llvm::UnreachableInst, llvm::FenceInst>(
             instruction) ||
         is_access(instruction) || ir::called_intrinsic(instruction) || is_whole_call(instruction) ||
         can_widen(instruction);
}

}  // namespace

std::optional<std::string> find_obstacle(const ControlFlow& flow, const ShapeAnalysis& shapes,
                                         llvm::ArrayRef<PollingLoop> polling_loops) {
  for (const llvm::BasicBlock* block : flow.order()) {
    for (const Instruction& instruction : *block) {
      const std::optional<ir::Intrinsic> intrinsic = ir::called_intrinsic(instruction);
      if (intrinsic == ir::Intrinsic::StackSave || intrinsic == ir::Intrinsic::StackRestore) {
        return describe("it allocates on the stack at run time", instruction);
      }
      if (!is_supported(instruction) && !is_lane_index(instruction)) {
        return describe(fmt::format("a {} has no vector form", instruction.getOpcodeName()), instruction);
      }
    }
  }
  return find_hazard(flow, LaneDivergence(shapes), polling_loops);
}

}  // namespace anywarp::cpu
