#include "compiler/target/cpu/vector/aliasing.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;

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

}  // namespace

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

bool lanes_keep_apart(const Instruction& read, const Instruction& write, const ShapeAnalysis& shapes) {
  constexpr uint64_t kMaxSpread = 1 << 20;
  auto* written = llvm::dyn_cast<Instruction>(address_of(write));
  if (written == nullptr || space_of(read) != space_of(write)) return false;
  const LaneShape shape = shapes.shape(written);
  if (shape.certainty > Certainty::Likely || shape.stride() == 0 || shape.spread() > kMaxSpread) return false;
  return agree_in_low_bits(*written->getFunction(), address_of(read), written,
                           llvm::bit_width(shape.spread()));
}

}  // namespace anywarp::cpu
