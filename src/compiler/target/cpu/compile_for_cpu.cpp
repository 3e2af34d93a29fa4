#include "compiler/target/cpu/compile_for_cpu.h"

#include <llvm/IR/Module.h>

#include "compiler/analysis/parameter_roles.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/passes/inline_functions.h"
#include "compiler/passes/memory_layout.h"
#include "compiler/passes/order_shared_reuse.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/target/cpu/machine.h"
#include "compiler/target/cpu/thread_mode.h"
#include "compiler/target/cpu/vector/simd_operations.h"
#include "compiler/target/cpu/vector/vector_mode.h"
#include "contract/cpu_abi.h"

namespace anywarp::cpu {

bool keeps_whole(const llvm::Function& function) {
  return ir::is_warp_function(function) || find_simd_operation(function) != nullptr;
}

CompiledKernel compile_for_cpu(std::unique_ptr<llvm::Module> module, const CompileOptions& options,
                               const CpuModel& model) {
  CompiledKernel kernel;
  KernelMetadata& metadata = kernel.metadata;
  PassRunner(*module).run("lay_out_memory", [&] { lay_out_memory(*module, metadata); });
  if (options.describe_only) return kernel;

  const Instrumentation instrumentation = options.instrumentation;
  // These two mend races, which a check is there to find.
  if (instrumentation != Instrumentation::Checks) {
    metadata.roles = find_parameter_roles(ir::kernel_of(*module));
    PassRunner(*module).run("order_shared_reuse",
                            [&] { order_shared_reuse(ir::kernel_of(*module), options.block); });
  }
  const Machine machine(model);
  std::unique_ptr<llvm::Module> vectorised;
  const bool needs_threads =
      instrumentation != Instrumentation::None && instrumentation != Instrumentation::Bounds;
  if (needs_threads) {
    metadata.mode_reason = "a tool follows each thread";
  } else if (options.mode == ModeRequest::Threads) {
    metadata.mode_reason = "it was asked for";
  } else {
    vectorised = build_vector_mode(*module, options, machine, metadata);
  }
  if (vectorised != nullptr) {
    module = std::move(vectorised);
  } else if (options.mode == ModeRequest::Vector && !needs_threads) {
    fail(ErrorKind::Unsupported, "vector mode was asked for, but {}", metadata.mode_reason);
  } else {
    if (!needs_threads) inline_functions(*module);
    build_thread_mode(*module, options, machine, metadata);
  }
  llvm::GlobalAlias::create(cpu_abi::kEntrySymbol, &ir::kernel_of(*module));
  verify_module(*module, "the last pass");
  kernel.code = machine.build_shared_object(*module);
  return kernel;
}

}  // namespace anywarp::cpu
