#include "compiler/target/cpu/vector/vector_mode.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/compile_for_cpu.h"
#include "compiler/target/cpu/vector/candidate.h"
#include "compiler/target/cpu/vector/join_blocks.h"
#include "compiler/target/cpu/vector/slow_spots.h"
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

// Two registers for each value are worth their spills.
unsigned lanes_after_analysis(const Candidate& usual, const SimdUnit& simd) {
  if (is_faster_without_lanes(usual.flow(), usual.shapes())) return 1;
  return std::max(lanes_within_registers(usual.flow(), usual.shapes(), simd), 2 * simd.lanes);
}

unsigned blocks_to_join(const llvm::Function& kernel, const Candidate& single, const SimdUnit& simd,
                        const KernelMetadata& metadata) {
  const unsigned lanes = std::min({useful_lanes(kernel, simd), cpu_abi::kWarpLanes,
                                   lanes_within_registers(single.flow(), single.shapes(), simd)});
  const unsigned fitting =
      cpu_abi::kMaxJointSharedBytes / cpu_abi::shared_stride_for(metadata.static_shared_bytes);
  return llvm::bit_floor(std::min(lanes / single.layout().lanes(), fitting));
}

// A block's part of each step through the grid is too short for memory to deliver at full speed.
unsigned blocks_to_interleave(const Candidate& single) {
  constexpr unsigned kThreads = 32768;
  const bool strides = llvm::any_of(single.flow().loops(), [&](const llvm::Loop* loop) {
    return stride_of(*loop, single.shapes(), single.layout().max_threads()) == Stride::Grid;
  });
  return strides && !single.has_local_memory() ? kThreads / single.layout().max_threads() : 1;
}

// What the analysis of the usual layout suggests instead, if anything.
std::optional<GroupLayout> better_layout(const llvm::Function& kernel, const Candidate& usual,
                                         const CompileOptions& options, const SimdUnit& simd,
                                         const KernelMetadata& metadata) {
  const GroupLayout& layout = usual.layout();
  const bool keeps_warps = relies_on_warps(kernel);
  if (const unsigned lanes = lanes_after_analysis(usual, simd); !keeps_warps && lanes < layout.lanes())
    return GroupLayout(options, lanes, false);
  if (!layout.is_dense() || usual.polls() || !can_join_blocks(kernel)) return std::nullopt;
  if (const unsigned blocks = blocks_to_interleave(usual); blocks > 1) return layout.interleaving(blocks);
  if (!options.may_join_blocks || keeps_warps) return std::nullopt;
  const unsigned blocks = blocks_to_join(kernel, usual, simd, metadata);
  return blocks > 1 ? std::optional(layout.joining(blocks)) : std::nullopt;
}

bool is_worth_building(const Candidate& better) {
  if (better.obstacle()) return false;
  return better.layout().joined_blocks() == 1 ||
         (joined_blocks_stay_in_step(better.flow(), better.shapes()) &&
          !is_faster_without_lanes(better.flow(), better.shapes()));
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
  metadata.slow_spots = find_slow_spots(usual.flow(), usual.shapes());
  if (const std::optional<GroupLayout> other =
          better_layout(kernel, usual, options, machine.simd(), metadata)) {
    Candidate better(module, *other, machine.simd(), metadata);
    if (is_worth_building(better)) return std::move(better).build(machine, metadata);
  }
  return std::move(usual).build(machine, metadata);
}

}  // namespace anywarp::cpu
