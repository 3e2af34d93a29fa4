#include "compiler/driver/compile_kernel.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "compiler/lower/lower_kernel.h"
#include "compiler/passes/flush_in_hardware.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/passes/prepare_kernel.h"
#include "compiler/probes/probe_passes.h"
#include "compiler/target/amdgpu/compile_for_amd.h"
#include "compiler/target/cpu/compile_for_cpu.h"
#include "compiler/target/spirv/compile_for_vulkan.h"
#include "support/debug_options.h"

namespace anywarp {
namespace {

void add_probes(llvm::Module& module, probes::Table& table, void (*pass)(llvm::Function&, probes::Table&)) {
  PassRunner passes(module);
  passes.run("add_probes", [&] {
    for (llvm::Function& function : module) {
      if (!function.isDeclaration()) pass(function, table);
    }
  });
}

// A debugger steps into the source's own functions.
bool has_source(const llvm::Function& function) {
  return function.getSubprogram() != nullptr && !function.getSubprogram()->isOptimized();
}

void prepare_for_cpu(llvm::Module& module, probes::Table& table) {
  switch (table.instrumentation) {
    case Instrumentation::None: return prepare_kernel(module, cpu::keeps_whole);
    case Instrumentation::Debugger: return prepare_kernel(module, has_source);
    case Instrumentation::Counts:
      add_probes(module, table, probes::probe_counts);
      return prepare_kernel(module, nullptr);
    case Instrumentation::Bounds:
      prepare_kernel(module, cpu::keeps_whole);
      add_probes(module, table, probes::probe_bounds);
      break;
    case Instrumentation::Checks:
      prepare_kernel(module, nullptr);
      add_probes(module, table, probes::probe_checks);
      break;
  }
  PassRunner(module).run_llvm("remove_empty_tags", "function(sccp,instsimplify,adce)");
}

}  // namespace

CompiledKernel compile_kernel(const CompileRequest& request, const cpu::CpuModel& model) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(!debug_options().dump_ir);
  std::unique_ptr<llvm::Module> module;
  probes::Table table;
  table.instrumentation = request.options.instrumentation;
  run_timed("lower_kernel",
            [&] { module = lower_kernel(context, request.ptx, request.options.kernel, &table); });
  if (request.options.vulkan)
    return spirv::compile_for_vulkan(*module, request.options, *request.options.vulkan);
  if (request.options.amd) return amd::compile_for_amd(*module, request.options, *request.options.amd);
  bool flushes_subnormals = false;
  PassRunner(*module).run("flush_in_hardware", [&] { flushes_subnormals = flush_in_hardware(*module); });
  prepare_for_cpu(*module, table);
  CompileOptions options = request.options;
  options.instrumentation = table.instrumentation;
  CompiledKernel kernel = cpu::compile_for_cpu(std::move(module), options, model);
  kernel.metadata.probes = std::move(table);
  kernel.metadata.flushes_subnormals = flushes_subnormals;
  return kernel;
}

}  // namespace anywarp
