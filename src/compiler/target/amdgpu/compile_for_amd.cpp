#include "compiler/target/amdgpu/compile_for_amd.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/passes/flush_in_hardware.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/passes/prepare_kernel.h"
#include "compiler/target/amdgpu/code_object.h"
#include "compiler/target/amdgpu/cross_lane.h"
#include "compiler/target/amdgpu/directed_rounding.h"
#include "compiler/target/amdgpu/lower_memory.h"
#include "compiler/target/amdgpu/lower_operations.h"
#include "compiler/target/amdgpu/machine.h"
#include "compiler/target/amdgpu/matrix_products.h"
#include "compiler/target/amdgpu/native_arithmetic.h"
#include "compiler/target/gpu/resolve_addresses.h"
#include "compiler/target/gpu/stages.h"
#include "support/debug_options.h"
#include "support/error.h"

namespace anywarp::amd {
namespace {

gpu::Target target_of(const Chip& chip) {
  // Half of what the oldest chip can address, which leaves room for spills.
  constexpr uint32_t kPrivateBytes = 64 << 10;
  return {.subgroup_lanes = chip.wave_lanes,
          .shared_bytes = chip.block_lds_bytes,
          .private_bytes = kPrivateBytes,
          .interleaves_subgroups = true,
          .interleaves_workgroups = true,
          .has_independent_subgroups = true,
          .has_shared_views = true,
          .has_shared_int64_atomics = true,
          .has_device_clock = true};
}

class Pipeline {
 public:
  Pipeline(const CompileOptions& options, const Options& variant, const Chip& chip)
      : options_(options), variant_(variant), chip_(chip), target_(target_of(chip)) {}

  CompiledKernel run(llvm::Module& module) {
    prepare(module);
    // In thread mode the lanes of a wave are not together, so matrix products keep their portable form.
    std::unique_ptr<llvm::Module> portable;
    if (has_native_products(module, chip_)) {
      portable = llvm::CloneModule(module);
      declare_native_products(module, chip_);
    }
    gpu::Kernel kernel = analyse(module);
    if (!portable || result_.metadata.mode == ExecutionMode::Vector) return finish(kernel);
    gpu::Kernel second = analyse(*portable);
    return finish(second);
  }

 private:
  void prepare(llvm::Module& module) {
    PassRunner passes(module);
    passes.run("flush_in_hardware", [&] { flushes_subnormals_ = flush_in_hardware(module); });
    prepare_kernel(module, [&](const llvm::Function& function) {
      return may_be_native(function) || is_native_product(function, chip_);
    });
    passes.run("use_native_arithmetic", [&] { use_native_arithmetic(module, chip_, flushes_subnormals_); });
  }

  gpu::Kernel analyse(llvm::Module& module) {
    result_.metadata = {};
    result_.metadata.flushes_subnormals = flushes_subnormals_;
    gpu::Kernel kernel(ir::kernel_of(module), options_, target_, result_.metadata);
    kernel.dynamic_shared_capacity = variant_.dynamic_shared_capacity;
    gpu::flatten(kernel);
    gpu::analyse(kernel);
    return kernel;
  }

  CompiledKernel finish(gpu::Kernel& kernel) {
    llvm::Module& module = *kernel.function.getParent();
    gpu::place(kernel);
    gpu::schedule(kernel);
    gpu::link_routines(module);
    gpu::expand_pointer_arithmetic(kernel.function);
    gpu::align_threads(kernel);

    const Machine machine(chip_);
    PassRunner passes(module, &machine.get());
    llvm::Function* entry = nullptr;
    passes.run("lower_to_amdgpu", [&] {
      expand_native_products(kernel.function, chip_);
      lower_operations(kernel);
      lower_directed_calls(kernel.function, chip_);
      lower_atomics(kernel, variant_.meets_host_memory);
      entry = &lower_memory(kernel);
      machine.adopt(*entry, result_.metadata, variant_.resident_blocks);
    });
    // The first turns the flags of align_threads back into branches where it can.
    passes.run_llvm(
        "simplify",
        "function(sroa<modify-cfg>,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg)");
    passes.run("choose_shuffles", [&] { choose_shuffles(*entry, chip_); });
    passes.run_llvm("optimise",
                    "function(loop-mssa(licm<allowspeculation>),early-cse<memssa>,instcombine<no-verify-"
                    "fixpoint>,simplifycfg,adce)");
    passes.run("expose_offsets", [&] { expose_offsets(*entry); });
    passes.run_llvm("find_inputs", "function(early-cse),amdgpu-attributor");
    verify_module(module, "the last pass");
    emit(machine, module);
    return std::move(result_);
  }

  void emit(const Machine& machine, llvm::Module& module) {
    std::string assembly;
    if (variant_.lists_assembly || debug_options().dump_assembly)
      assembly = machine.list(*llvm::CloneModule(module));
    if (debug_options().dump_assembly) fmt::print(stderr, "{}", assembly);
    result_.code = machine.build_code_object(module);
    result_.metadata.amd.resources = read_resources(result_.code);
    if (!variant_.lists_assembly) return;
    result_.code += assembly;
    result_.metadata.amd.assembly_bytes = assembly.size();
  }

  const CompileOptions& options_;
  const Options& variant_;
  const Chip& chip_;
  const gpu::Target target_;
  bool flushes_subnormals_ = false;
  CompiledKernel result_;
};

}  // namespace

CompiledKernel compile_for_amd(llvm::Module& module, const CompileOptions& options,
                               const Options& variant) try {
  const Chip* chip = find_chip(variant.chip);
  if (chip == nullptr)
    fail(ErrorKind::Unsupported, "the chip {} is not among {}", variant.chip, chip_names());
  return Pipeline(options, variant, *chip).run(module);
} catch (const Error& error) {
  if (error.kind() != ErrorKind::Unsupported) throw;
  fail(error.kind(), "it cannot run on an AMD GPU: {}; use --device cpu", error.what());
}

}  // namespace anywarp::amd
