#include "compiler/target/spirv/compile_for_vulkan.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/hazards.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/passes/emulate_floats.h"
#include "compiler/passes/expand_intrinsics.h"
#include "compiler/passes/flush_in_hardware.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/passes/prepare_kernel.h"
#include "compiler/passes/split_wide_integers.h"
#include "compiler/target/gpu/resolve_addresses.h"
#include "compiler/target/gpu/stages.h"
#include "compiler/target/spirv/choose_arithmetic.h"
#include "compiler/target/spirv/emit_module.h"
#include "compiler/target/spirv/hide_from_driver.h"
#include "compiler/target/spirv/legalise_accesses.h"
#include "compiler/target/spirv/push_constants.h"
#include "support/debug_options.h"
#include "support/error.h"

namespace anywarp::spirv {
namespace {

class Pipeline {
 public:
  Pipeline(llvm::Module& module, const CompileOptions& options, const vulkan::Options& variant,
           KernelMetadata& metadata)
      : module_(module), kernel_(ir::kernel_of(module), options, variant, metadata), passes_(module) {}

  std::string run() {
    prepare();
    gpu::analyse(kernel_);
    fit_to_device();
    return emit();
  }

 private:
  void prepare() {
    if (!kernel_.device.f32.keeps_subnormals || kernel_.device.f32.has_flush_mode) {
      passes_.run("flush_in_hardware",
                  [&] { kernel_.metadata.flushes_subnormals = flush_in_hardware(module_); });
    }
    passes_.run("use_native_approximations", [&] { use_native_approximations(module_); });
    prepare_kernel(module_);
    gpu::flatten(kernel_);
    check_doubles();
    passes_.run("lower_halves", [&] {
      lower_halves(kernel_);
      gpu::link_routines(module_);
    });
  }

  void check_doubles() const {
    for (const llvm::Instruction& instruction : llvm::instructions(kernel_.function)) {
      if (!kernel_.device.f64.supported && instruction.getType()->isDoubleTy())
        fail(ErrorKind::Unsupported, "{}",
             describe("it needs doubles, which this device lacks", instruction));
    }
  }

  FloatGaps gaps_in(const vulkan::FloatTraits& format) const {
    return {.subnormals = !format.keeps_subnormals && !kernel_.metadata.flushes_subnormals,
            .fused_fma = !format.fuses_fma,
            .exact_division = !format.divides_exactly,
            .exact_root = !format.has_exact_root,
            .rounding_to_integers = kernel_.device.rounds_wrongly,
            .must_flush = kernel_.metadata.flushes_subnormals};
  }

  // Routines bring their own intrinsics and pointers, and 128-bit integers.
  void link_and_expand() {
    gpu::link_routines(module_);
    expand_intrinsics(kernel_.function);
    gpu::expand_pointer_arithmetic(kernel_.function);
    split_wide_integers(kernel_.function);
    gpu::expand_pointer_arithmetic(kernel_.function);
  }

  void fit_to_device() {
    gpu::place(kernel_);
    passes_.run("link_routines", [&] {
      lock_wide_accesses(kernel_);
      link_and_expand();
    });
    // Before the floats, since its loops add some.
    passes_.run("legalise_accesses", [&] { legalise_accesses(kernel_); });
    passes_.run_llvm("clean_up", "function(instsimplify,early-cse,dce)");
    passes_.run("emulate_floats", [&] {
      emulate_floats(kernel_.function, gaps_in(kernel_.device.f32), gaps_in(kernel_.device.f64));
    });
    gpu::schedule(kernel_);
    passes_.run("link_routines", [&] { link_and_expand(); });
    passes_.run_llvm("clean_up", "function(instsimplify,dce)");
    passes_.run("hide_from_driver", [&] { hide_from_driver(kernel_); });
  }

  std::string emit() {
    const Constructs constructs = gpu::align_threads(kernel_);
    passes_.run("hide_uniform_addresses", [&] { hide_uniform_addresses(constructs, kernel_); });
    passes_.run("push_record_words", [&] { push_record_words(kernel_); });
    passes_.run_llvm("clean_up", "function(early-cse)");
    verify_module(module_, "the last pass");
    if (debug_options().dump_assembly) llvm::errs() << kernel_.function;
    std::string code;
    run_timed("emit_module", [&] { code = emit_module(kernel_, constructs); });
    return code;
  }

  llvm::Module& module_;
  Kernel kernel_;
  PassRunner passes_;
};

}  // namespace

CompiledKernel compile_for_vulkan(llvm::Module& module, const CompileOptions& options,
                                  const vulkan::Options& variant) {
  CompiledKernel kernel;
  try {
    kernel.code = Pipeline(module, options, variant, kernel.metadata).run();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Unsupported) throw;
    fail(error.kind(), "it cannot run on Vulkan: {}; use --device cpu", error.what());
  }
  return kernel;
}

}  // namespace anywarp::spirv
