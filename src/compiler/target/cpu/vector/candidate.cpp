#include "compiler/target/cpu/vector/candidate.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/passes/normalise_loops.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/bounded_rounding.h"
#include "compiler/target/cpu/vector/canonicalise.h"
#include "compiler/target/cpu/vector/exp2.h"
#include "compiler/target/cpu/vector/find_obstacle.h"
#include "compiler/target/cpu/vector/flatten_branches.h"
#include "compiler/target/cpu/vector/join_halves.h"
#include "compiler/target/cpu/vector/merge_loads.h"
#include "compiler/target/cpu/vector/order_chains.h"
#include "compiler/target/cpu/vector/prefetch.h"
#include "compiler/target/cpu/vector/reroll_loops.h"
#include "compiler/target/cpu/vector/schedule_groups.h"
#include "compiler/target/cpu/vector/tuning.h"

namespace anywarp::cpu {
namespace {

std::unique_ptr<llvm::Module> copy_for(const llvm::Module& original, const SimdUnit& simd) {
  std::unique_ptr<llvm::Module> copy = llvm::CloneModule(original);
  if (simd.level != SimdLevel::Avx512) {
    simplify_bounded_rounding(ir::kernel_of(*copy));
    simplify_flushed_exp2(ir::kernel_of(*copy));
  }
  return copy;
}

}  // namespace

Candidate::Candidate(const llvm::Module& original, const GroupLayout& layout, const SimdUnit& simd,
                     const KernelMetadata& metadata)
    : module_(copy_for(original, simd)), layout_(layout), functions_(*module_, simd, layout.lanes()) {
  PassRunner passes(*module_);
  passes.run("lower_environment", [&] { local_bytes_ = layout.lower_kernel(*module_, metadata); });
  llvm::Function& kernel = ir::kernel_of(*module_);
  passes.run("join_halves", [&] { join_halves(kernel); });
  // Nothing here may copy a barrier or a warp operation, or move code to where other lanes run it.
  passes.run_llvm("simplify",
                  "function(early-cse,simplifycfg,instcombine<no-verify-fixpoint>,early-cse,simplifycfg,"
                  "lower-switch,adce)");
  normalise_loops(*module_);
  drop_assumptions(kernel);
  bool has_rerolled = false;
  // A thread that runs alone gains from unrolling.
  if (layout.lanes() > 1) passes.run("reroll_loops", [&] { has_rerolled = reroll_loops(kernel); });
  if (has_rerolled)
    passes.run_llvm("remove_main_loops", "function(unreachableblockelim,adce,loop-simplify,lcssa)");
  passes.run("canonicalise", [&] { canonicalise(simd); });
  run_timed("analyse_shapes", [&] { shapes_.emplace(*flow_, layout.lanes()); });
  polling_loops_ = find_polling_loops(*flow_);
}

void Candidate::canonicalise(const SimdUnit& simd) {
  llvm::Function& kernel = ir::kernel_of(*module_);
  expose_addresses(kernel);
  merge_narrow_loads(kernel);
  order_chains(kernel, accumulators_at_once(simd, layout_.lanes()));
  flow_.emplace(kernel);
  flatten_branches(*flow_, ShapeAnalysis(*flow_, layout_.lanes()));
  flow_.emplace(kernel);
  split_inductions(*flow_, ShapeAnalysis(*flow_, layout_.lanes()));
}

std::optional<std::string> Candidate::obstacle() const {
  return find_obstacle(*flow_, *shapes_, polling_loops_);
}

std::unique_ptr<llvm::Module> Candidate::build(const Machine& machine, KernelMetadata& metadata) && {
  PassRunner passes(*module_, machine.llvm_machine());
  passes.run("add_prefetches", [&] {
    if (add_prefetches(*flow_, *shapes_, layout_)) shapes_.emplace(*flow_, layout_.lanes());
  });
  llvm::Function* group = nullptr;
  passes.run("vectorise", [&] { group = vectorise(machine); });
  // Unused vector forms go first. Common subexpressions wait for the cut, or they would be carried over it.
  passes.run_llvm("promote_variables", "function(mem2reg,adce,sccp,instsimplify,simplifycfg,adce,lcssa)");
  GroupStates states;
  passes.run("cut_at_waits", [&] { states = cut_at_waits(*group); });
  passes.run("schedule_groups", [&] { schedule_groups(*group, layout_, states, local_bytes_); });
  passes.run_llvm("optimise",
                  "function(sroa<preserve-cfg>,early-cse,instcombine<no-verify-fixpoint>,jump-threading,"
                  "simplifycfg,early-cse,adce)");
  describe(states.frame_bytes, metadata);
  return std::move(module_);
}

LoopTurns Candidate::choose_turns() const {
  LoopTurns turns;
  for (const PollingLoop& polling : polling_loops_) turns.polling.insert(polling.loop);
  if (layout_.max_groups() == 1) return turns;
  for (const llvm::Loop* loop : flow_->loops().getLoopsInPreorder()) {
    if (turns.polling.contains(loop) || stride_of(*loop, *shapes_, layout_.max_threads()) != Stride::Other)
      turns.yielding.insert(loop);
  }
  return turns;
}

llvm::Function* Candidate::vectorise(const Machine& machine) {
  llvm::Function& kernel = ir::kernel_of(*module_);
  machine.adopt(*module_);
  llvm::Function* group = emit_group(*flow_, *shapes_, layout_, functions_, choose_turns(), machine.simd());
  shapes_.reset();
  flow_.reset();
  group->takeName(&kernel);
  kernel.eraseFromParent();
  machine.adopt(*module_);
  return group;
}

void Candidate::describe(uint64_t frame_bytes, KernelMetadata& metadata) const {
  // The frames of interleaved blocks should stay in the second-level cache.
  constexpr uint64_t kMaxFramesBytes = 128 << 10;
  const unsigned most_blocks = layout_.interleaved_blocks();
  const uint64_t frames_of_block = frame_bytes * layout_.max_groups() / most_blocks;
  metadata.mode = ExecutionMode::Vector;
  metadata.lanes = layout_.lanes();
  metadata.joined_blocks = layout_.joined_blocks();
  // With 1, the device would not limit the blocks of a call at all.
  metadata.interleaved_blocks =
      std::clamp<uint64_t>(kMaxFramesBytes / (frames_of_block + 1), std::min(2U, most_blocks), most_blocks);
  metadata.scratch_bytes = local_bytes_ + frames_of_block * metadata.interleaved_blocks;
}

}  // namespace anywarp::cpu
