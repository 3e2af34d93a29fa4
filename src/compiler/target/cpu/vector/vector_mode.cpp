#include "compiler/target/cpu/vector/vector_mode.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/polling_loops.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/passes/normalise_loops.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/compile_for_cpu.h"
#include "compiler/target/cpu/vector/bounded_rounding.h"
#include "compiler/target/cpu/vector/canonicalise.h"
#include "compiler/target/cpu/vector/emit_group.h"
#include "compiler/target/cpu/vector/find_obstacle.h"
#include "compiler/target/cpu/vector/flatten_branches.h"
#include "compiler/target/cpu/vector/join_blocks.h"
#include "compiler/target/cpu/vector/prefetch.h"
#include "compiler/target/cpu/vector/join_halves.h"
#include "compiler/target/cpu/vector/reroll_loops.h"
#include "compiler/target/cpu/vector/merge_loads.h"
#include "compiler/target/cpu/vector/order_chains.h"
#include "compiler/target/cpu/vector/schedule_groups.h"
#include "compiler/target/cpu/vector/tuning.h"
#include "contract/cpu_abi.h"

namespace anywarp::cpu {
namespace {

// Volatile accesses count because older code relies on a warp running them in step.
bool relies_on_warps(const llvm::Function& kernel) {
  return llvm::any_of(llvm::instructions(kernel), [](const llvm::Instruction& instruction) {
    return instruction.isVolatile() || is_warp_call(instruction) ||
           ir::has_effect(instruction, ir::Effect::WarpCollective);
  });
}

// A group is no wider than its block, nor than a row if it need not be a warp.
unsigned choose_lanes(const llvm::Function& kernel, const CompileOptions& options, const SimdUnit& simd) {
  const auto [x, y, z] = options.block;
  unsigned threads = x * y * z != 0 ? x * y * z : cpu_abi::kMaxBlockThreads;
  if (!relies_on_warps(kernel))
    threads = std::min(x >= GroupLayout::kMinRowThreads ? x : threads, useful_lanes(kernel, simd));
  return std::min(llvm::bit_ceil(threads), cpu_abi::kWarpLanes);
}

std::unique_ptr<llvm::Module> copy_for(const llvm::Module& original, const SimdUnit& simd) {
  std::unique_ptr<llvm::Module> copy = llvm::CloneModule(original);
  if (simd.level != SimdLevel::Avx512) simplify_bounded_rounding(ir::kernel_of(*copy));
  return copy;
}

// A copy of the kernel, lowered for groups and analysed. The original stays for thread mode.
class Candidate {
 public:
  Candidate(const llvm::Module& original, const GroupLayout& layout, const SimdUnit& simd,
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
    bool has_rerolled = false;
    passes.run("reroll_loops", [&] {
      drop_assumptions(kernel);
      has_rerolled = layout.lanes() > 1 && !getenv("NORR") && reroll_loops(kernel);
    });
    if (has_rerolled) passes.run_llvm("remove_main_loops", "function(unreachableblockelim,adce,loop-simplify,lcssa)");
    passes.run("canonicalise", [&] {
      expose_addresses(kernel);
      merge_narrow_loads(kernel);
      order_chains(kernel, std::max(simd.registers() / 2 * simd.lanes / std::max(layout.lanes(), simd.lanes), 1U));
      flow_.emplace(kernel);
      flatten_branches(*flow_, ShapeAnalysis(*flow_, layout.lanes()));
      flow_.emplace(kernel);
      split_inductions(*flow_, ShapeAnalysis(*flow_, layout.lanes()));
    });
    run_timed("analyse_shapes", [&] { shapes_.emplace(*flow_, layout.lanes()); });
    polling_loops_ = find_polling_loops(*flow_);
  }

  const ControlFlow& flow() const { return *flow_; }
  const ShapeAnalysis& shapes() const { return *shapes_; }
  bool has_local_memory() const { return local_bytes_ != 0; }
  bool polls() const { return !polling_loops_.empty(); }
  std::optional<std::string> obstacle() const { return find_obstacle(*flow_, *shapes_, polling_loops_); }

  std::unique_ptr<llvm::Module> build(const Machine& machine, KernelMetadata& metadata) && {
    PassRunner passes(*module_, machine.llvm_machine());
    passes.run("add_prefetches", [&] {
      if (layout_.interleaved_blocks() == 1) add_prefetches(*flow_, *shapes_, layout_);
      shapes_.emplace(*flow_, layout_.lanes());
    });
    llvm::Function* group = nullptr;
    passes.run("vectorise", [&] { group = vectorise(machine, choose_turns()); });
    // Unused vector forms go first. Common subexpressions wait for the cut, or they would be carried over it.
    passes.run_llvm("promote_variables", "function(mem2reg,adce,sccp,instsimplify,simplifycfg,adce,lcssa)");
    GroupStates states;
    passes.run("cut_at_waits", [&] { states = cut_at_waits(*group); });
    passes.run("schedule_groups", [&] { schedule_groups(*group, layout_, states, local_bytes_); });
    passes.run_llvm("optimise",
                    "function(sroa<preserve-cfg>,early-cse,instcombine<no-verify-fixpoint>,jump-threading,"
                    "simplifycfg,early-cse,adce)");
    metadata.mode = ExecutionMode::Vector;
    metadata.lanes = layout_.lanes();
    metadata.joined_blocks = layout_.joined_blocks();
    // The frames of interleaved blocks should stay in the second-level cache.
    constexpr uint64_t kMaxFramesBytes = 128 << 10;
    const uint64_t block_frames = states.frame_bytes * layout_.max_groups() / layout_.interleaved_blocks();
    metadata.interleaved_blocks = std::clamp<uint64_t>(kMaxFramesBytes / (block_frames + 1), std::min(2U, layout_.interleaved_blocks()), layout_.interleaved_blocks());
    metadata.scratch_bytes = local_bytes_ + block_frames * metadata.interleaved_blocks;
    return std::move(module_);
  }

 private:
  LoopTurns choose_turns() const {
    LoopTurns turns;
    for (const PollingLoop& polling : polling_loops_) turns.polling.insert(polling.loop);
    if (layout_.max_groups() == 1) return turns;
    for (const llvm::Loop* loop : flow_->loops().getLoopsInPreorder()) {
      if (turns.polling.contains(loop) || stride_of(*loop, *shapes_, layout_.max_threads()) != Stride::Other) {
        turns.yielding.insert(loop);
      }
    }
    return turns;
  }

  llvm::Function* vectorise(const Machine& machine, const LoopTurns& turns) {
    llvm::Function& kernel = ir::kernel_of(*module_);
    machine.adopt(*module_);
    llvm::Function* group = emit_group(*flow_, *shapes_, layout_, functions_, turns, machine.simd());
    shapes_.reset();
    flow_.reset();
    group->takeName(&kernel);
    kernel.eraseFromParent();
    machine.adopt(*module_);
    return group;
  }

  std::unique_ptr<llvm::Module> module_;
  GroupLayout layout_;
  WholeFunctions functions_;
  uint64_t local_bytes_ = 0;
  std::optional<ControlFlow> flow_;
  std::optional<ShapeAnalysis> shapes_;
  llvm::SmallVector<PollingLoop> polling_loops_;
};

// Two registers for each value are worth their spills.
unsigned lanes_after_analysis(const Candidate& usual, const SimdUnit& simd) {
  if (is_faster_without_lanes(usual.flow(), usual.shapes())) return 1;
  return std::max(lanes_within_registers(usual.flow(), usual.shapes(), simd), 2 * simd.lanes);
}

unsigned blocks_to_join(const llvm::Function& kernel, const Candidate& single, const GroupLayout& layout,
                        const SimdUnit& simd, const KernelMetadata& metadata) {
  const unsigned lanes = std::min({useful_lanes(kernel, simd), cpu_abi::kWarpLanes,
                                   lanes_within_registers(single.flow(), single.shapes(), simd)});
  const unsigned fitting = cpu_abi::kMaxJointSharedBytes / cpu_abi::shared_stride_for(metadata.static_shared_bytes);
  return llvm::bit_floor(std::min(lanes / layout.lanes(), fitting));
}

// A block's part of each step through the grid is too short for memory to deliver at full speed.
unsigned blocks_to_interleave(const Candidate& single, const GroupLayout& layout) {
  constexpr unsigned kThreads = 32768;
  const bool strides = llvm::any_of(single.flow().loops(), [&](const llvm::Loop* loop) {
    return stride_of(*loop, single.shapes(), layout.max_threads()) == Stride::Grid;
  });
  return strides && !single.has_local_memory() ? kThreads / layout.max_threads() : 1;
}

}  // namespace

std::unique_ptr<llvm::Module> build_vector_mode(llvm::Module& module, const CompileOptions& options,
                                                const Machine& machine, KernelMetadata& metadata) {
  const llvm::Function& kernel = ir::kernel_of(module);
  for (const llvm::Function& function : module) {
    if (function.isDeclaration() || &function == &kernel || keeps_whole(function)) continue;
    metadata.mode_reason = "it calls " + llvm::demangle(function.getName().split('.').first) +
                           ", which is recursive or too large to inline";
    return nullptr;
  }
  const GroupLayout layout(options, choose_lanes(kernel, options, machine.simd()), relies_on_warps(kernel));
  Candidate usual(module, layout, machine.simd(), metadata);
  if (std::optional<std::string> obstacle = usual.obstacle()) {
    metadata.mode_reason = std::move(*obstacle);
    return nullptr;
  }
  if (const unsigned lanes = relies_on_warps(kernel) ? layout.lanes() : lanes_after_analysis(usual, machine.simd()); lanes < layout.lanes()) {
    Candidate narrow(module, GroupLayout(options, lanes, false), machine.simd(), metadata);
    if (!narrow.obstacle()) return std::move(narrow).build(machine, metadata);
  }
  if (!layout.is_dense() || usual.polls() || !can_join_blocks(kernel)) return std::move(usual).build(machine, metadata);
  if (const unsigned blocks = blocks_to_interleave(usual, layout); blocks > 1) {
    Candidate interleaved(module, layout.interleaving(blocks), machine.simd(), metadata);
    if (!interleaved.obstacle()) return std::move(interleaved).build(machine, metadata);
  }
  if (const unsigned blocks = options.may_join_blocks && !relies_on_warps(kernel) ? blocks_to_join(kernel, usual, layout, machine.simd(), metadata) : 1; blocks > 1) {
    Candidate joined(module, layout.joining(blocks), machine.simd(), metadata);
    if (!joined.obstacle() && joined_blocks_stay_in_step(joined.flow(), joined.shapes()))
      return std::move(joined).build(machine, metadata);
  }
  return std::move(usual).build(machine, metadata);
}

}  // namespace anywarp::cpu
