#include "compiler/driver/compile_kernel.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "compiler/lower/lower_kernel.h"
#include "compiler/passes/flush_in_hardware.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/passes/prepare_kernel.h"
#include "compiler/target/amdgpu/compile_for_amd.h"
#include "compiler/target/cpu/compile_for_cpu.h"
#include "compiler/target/spirv/compile_for_vulkan.h"
#include "support/debug_options.h"

namespace anywarp {

CompiledKernel compile_kernel(const CompileRequest& request, const cpu::CpuModel& model) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(!debug_options().dump_ir);
  std::unique_ptr<llvm::Module> module;
  run_timed("lower_kernel", [&] { module = lower_kernel(context, request.ptx, request.options.kernel); });
  if (request.options.vulkan)
    return spirv::compile_for_vulkan(*module, request.options, *request.options.vulkan);
  if (request.options.amd) return amd::compile_for_amd(*module, request.options, *request.options.amd);
  bool flushes_subnormals = false;
  PassRunner(*module).run("flush_in_hardware", [&] { flushes_subnormals = flush_in_hardware(*module); });
  prepare_kernel(*module, cpu::keeps_whole);
  CompiledKernel kernel = cpu::compile_for_cpu(std::move(module), request.options, model);
  kernel.metadata.flushes_subnormals = flushes_subnormals;
  return kernel;
}

}  // namespace anywarp
