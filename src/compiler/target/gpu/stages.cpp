#include "compiler/target/gpu/stages.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/parameter_roles.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/passes/inline_functions.h"
#include "compiler/passes/memory_layout.h"
#include "compiler/passes/normalise_loops.h"
#include "compiler/passes/order_shared_reuse.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/target/gpu/choose_mode.h"
#include "compiler/target/gpu/collectives.h"
#include "compiler/target/gpu/exits.h"
#include "compiler/target/gpu/lower_environment.h"
#include "compiler/target/gpu/merge_barriers.h"
#include "compiler/target/gpu/place_memory.h"
#include "compiler/target/gpu/report_failures.h"
#include "compiler/target/gpu/resolve_addresses.h"
#include "compiler/target/gpu/schedule_threads.h"
#include "compiler/target/gpu/structurise.h"

namespace anywarp::gpu {
namespace {

llvm::Module& module_of(const Kernel& kernel) { return *kernel.function.getParent(); }
PassRunner passes_for(const Kernel& kernel) { return PassRunner(module_of(kernel)); }

bool needs_whole_warps(const Kernel& kernel) {
  const auto relies_on_warps = [](const llvm::Instruction& instruction) {
    return instruction.isVolatile() || ir::has_effect(instruction, ir::Effect::WarpCollective);
  };
  if (kernel.target.has_independent_subgroups)
    return llvm::any_of(llvm::instructions(kernel.function), is_subgroup_call);
  return kernel.target.warp_lanes < 32 || llvm::any_of(llvm::instructions(kernel.function), relies_on_warps);
}

void normalise(const Kernel& kernel) {
  passes_for(kernel).run_llvm("lower_switches", "function(lower-switch)");
  exit_block(kernel.function);
  normalise_loops(module_of(kernel));
}

}  // namespace

void flatten(Kernel& kernel) {
  passes_for(kernel).run("flatten", [&] {
    inline_calls(module_of(kernel));
    check_support(kernel);
    lower_prints(kernel);
    link_routines(module_of(kernel));
    gather_failures(kernel);
  });
}

void analyse(Kernel& kernel) {
  PassRunner passes = passes_for(kernel);
  passes.run("resolve_addresses", [&] {
    lay_out_memory(module_of(kernel), kernel.metadata);
    kernel.metadata.roles = find_parameter_roles(kernel.function);
    order_shared_reuse(kernel.function, kernel.options.block);
    resolve_addresses(kernel);
  });
  passes.run("lower_environment", [&] {
    if (needs_whole_warps(kernel)) kernel.lay_out_warps();
    lower_environment(kernel);
  });
  // Nothing here may copy a barrier or a warp operation, or move code to where other threads run it.
  passes.run_llvm(
      "simplify",
      "function(early-cse,simplifycfg,instcombine<no-verify-fixpoint>,early-cse,simplifycfg,adce)");
  normalise(kernel);
  while (merge_next_barriers(kernel)) {
    passes.run_llvm("merge_barriers", "function(mem2reg)");
    normalise(kernel);
  }
  expose_addresses(kernel.function);
  passes.run("choose_mode", [&] { choose_mode(kernel); });
}

void place(Kernel& kernel) {
  normalise(kernel);
  passes_for(kernel).run("place_memory", [&] {
    place_memory(kernel);
    lower_failures(kernel);
    lower_heap_calls(kernel);
  });
}

void schedule(Kernel& kernel) {
  PassRunner passes = passes_for(kernel);
  if (kernel.metadata.mode == ExecutionMode::Threads) {
    normalise(kernel);
    passes.run("schedule_threads", [&] { schedule_threads(kernel); });
  }
  passes.run("lower_block_ids", [&] { lower_block_ids(kernel); });
}

Constructs align_threads(Kernel& kernel) {
  PassRunner passes = passes_for(kernel);
  normalise(kernel);
  Constructs constructs;
  passes.run("structurise", [&] {
    constructs = structurise(kernel);
    lower_linear_ids(kernel);
  });
  passes.run_llvm("promote_variables", "function(mem2reg,instsimplify,early-cse,dce)");
  return constructs;
}

}  // namespace anywarp::gpu
