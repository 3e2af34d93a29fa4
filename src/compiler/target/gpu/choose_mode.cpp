#include "compiler/target/gpu/choose_mode.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/hazards.h"
#include "compiler/analysis/uniformity.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/gpu/nesting.h"
#include "compiler/target/gpu/report_failures.h"
#include "support/error.h"

namespace anywarp::gpu {
namespace {

using ir::Intrinsic;
using llvm::Instruction;
using llvm::Value;

using Terms = llvm::SmallMapVector<const Value*, uint64_t, 8>;

// Adds `factor` times the value to a sum, as if nothing wrapped. The key of the constant term is null.
void add_terms(Terms& terms, Value* value, uint64_t factor, unsigned depth = 0) {
  using namespace llvm::PatternMatch;
  constexpr unsigned kMaxDepth = 12;
  Value* left = nullptr;
  Value* right = nullptr;
  uint64_t constant = 0;
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value)) {
    terms[nullptr] += static_cast<uint64_t>(number->getSExtValue()) * factor;
  } else if (depth < kMaxDepth && match(value, m_AddLike(m_Value(left), m_Value(right)))) {
    add_terms(terms, left, factor, depth + 1);
    add_terms(terms, right, factor, depth + 1);
  } else if (match(value, m_ZExtOrSExt(m_Value(left)))) {
    add_terms(terms, left, factor, depth);
  } else if (match(value, m_Shl(m_Value(left), m_ConstantInt(constant)))) {
    add_terms(terms, left, factor << constant, depth);
  } else {
    terms[value] += factor;
  }
}

// The threads of a block run in step wherever they could wait for each other, unless its subgroups are
// independent.
class GroupDivergence final : public Divergence {
 public:
  GroupDivergence(const Kernel& kernel, const ControlFlow& flow)
      : kernel_(kernel), uniformity_(flow, kernel.linear_ids) {
    if (kernel.target.has_independent_subgroups) of_subgroups_.emplace(kernel.uniformity(flow));
  }

  std::string_view group_name() const override { return of_subgroups_ ? "wave" : "block"; }
  bool splits_group(const llvm::BasicBlock& branch) const override {
    return of_subgroups_ ? of_subgroups_->of_branch(branch) == Agreement::None
                         : uniformity_.of_branch(branch) != Agreement::Block;
  }
  bool splits_warp(const llvm::BasicBlock& branch) const override {
    return uniformity_.of_branch(branch) == Agreement::None;
  }

  bool singles_out(Value& condition, bool value) const override {
    const llvm::ArrayRef<uint32_t> table = uniformity_.tables().of(&condition);
    const size_t group = of_subgroups_ ? kernel_.target.subgroup_lanes : table.size();
    for (size_t first = 0; first < table.size(); first += group) {
      if (llvm::count(table.drop_front(first).take_front(group), value ? 1 : 0) > 1) return false;
    }
    return !table.empty();
  }

  // Scans and sorts poll the entries of other blocks, and write their own: one for the block, or a row of
  // them.
  bool keep_apart(const Instruction& read, const Instruction& write) const override {
    if (space_of(read) != ir::Global || space_of(write) != ir::Global) return false;
    Terms difference;
    add_terms(difference, address_of(read), 1);
    add_terms(difference, address_of(write), -1);
    const uint64_t row_bytes = kernel_.threads * read.getDataLayout().getTypeStoreSize(accessed_type(read));
    difference.remove_if([&](const auto& term) {
      return term.second == 0 || (term.first == nullptr && std::min(term.second, -term.second) < row_bytes);
    });
    const auto is_uniform = [&](const Value* value) {
      return uniformity_.of_value(value) == Agreement::Block;
    };
    return !difference.empty() &&
           (is_uniform(address_of(write)) || llvm::all_of(llvm::make_first_range(difference), is_uniform));
  }

 private:
  const Kernel& kernel_;
  const Uniformity uniformity_;
  std::optional<Uniformity> of_subgroups_;
};

// A search of shared memory that only reads may be going round a ring of flags.
llvm::SmallVector<PollingLoop> find_waits(const ControlFlow& flow) {
  llvm::SmallVector<PollingLoop> loops = find_polling_loops(flow);
  for (PollingLoop& polling : loops) {
    llvm::copy_if(polling.searched, std::back_inserter(polling.awaited), [](const Instruction* read) {
      return space_of(*read) == ir::Shared && llvm::isa<llvm::LoadInst>(read);
    });
  }
  return loops;
}

void note_waits_for_blocks(Kernel& kernel, const PollingLoop& polling) {
  for (const Instruction* read : polling.awaited) {
    if (space_of(*read) != ir::Global) continue;
    if (!kernel.target.interleaves_workgroups) {
      fail(ErrorKind::Unsupported, "{}",
           describe("it polls global memory, and this device may not run other blocks meanwhile", *read));
    }
    kernel.metadata.gpu.counts_blocks = true;
  }
}

// Older code relies on a warp running its volatile accesses in step.
void order_volatile_accesses(Kernel& kernel, bool includes_global) {
  for (llvm::BasicBlock& block : kernel.function) {
    std::optional<bool> was_load;
    for (Instruction& access : block) {
      if (!is_access(access) || !access.isVolatile()) continue;
      if (space_of(access) != ir::Shared && (space_of(access) != ir::Global || !includes_global)) continue;
      const bool is_load = llvm::isa<llvm::LoadInst>(access);
      if (std::exchange(was_load, is_load) == is_load) continue;
      llvm::IRBuilder<> builder(&access);
      if (kernel.metadata.mode == ExecutionMode::Threads) {
        ir::call(builder, Intrinsic::Yield);
      } else {
        ir::call(builder, Intrinsic::WarpSync, builder.getInt32(UINT32_MAX));
      }
    }
  }
}

bool has_volatile_global(llvm::Function& kernel, unsigned opcode) {
  return llvm::any_of(llvm::instructions(kernel), [&](const Instruction& access) {
    return access.getOpcode() == opcode && access.isVolatile() && space_of(access) == ir::Global;
  });
}

}  // namespace

void choose_mode(Kernel& kernel) {
  KernelMetadata& metadata = kernel.metadata;
  ControlFlow flow(kernel.function);
  flow.reorder(Nesting(flow).order());
  const llvm::SmallVector<PollingLoop> polling_loops = find_waits(flow);
  const std::optional<std::string> hazard =
      kernel.options.mode == ModeRequest::Threads
          ? "it was asked for"
          : find_hazard(flow, GroupDivergence(kernel, flow), polling_loops);
  if (hazard && kernel.options.mode == ModeRequest::Vector)
    fail(ErrorKind::Unsupported, "vector mode was asked for, but {}", *hazard);
  metadata.mode = hazard ? ExecutionMode::Threads : ExecutionMode::Vector;
  metadata.mode_reason = hazard.value_or("");
  metadata.lanes = hazard ? 1 : kernel.target.subgroup_lanes;

  for (Instruction* call : ir::instructions_of(kernel.function)) {
    if (!hazard && ir::called_intrinsic(*call) == Intrinsic::Yield) call->eraseFromParent();
  }
  llvm::SmallVector<Spin> spins;
  bool has_waits = false;
  for (const PollingLoop& polling : polling_loops) {
    note_waits_for_blocks(kernel, polling);
    has_waits |= !polling.awaited.empty();
    const bool yields = hazard || !polling.awaited.empty();
    spins.push_back({polling.loop, hazard || (yields && !kernel.target.interleaves_subgroups)});
    llvm::IRBuilder<> builder(&*polling.loop->getHeader()->getFirstNonPHIIt());
    if (yields) ir::call(builder, Intrinsic::Yield);
  }
  order_volatile_accesses(kernel, !has_waits && has_volatile_global(kernel.function, Instruction::Load) &&
                                      has_volatile_global(kernel.function, Instruction::Store));
  bound_spins(kernel, spins);
  if (hazard) kernel.lay_out_warps();
}

}  // namespace anywarp::gpu
