#include "compiler/target/amdgpu/machine.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/passes/pass_runner.h"
#include "compiler/target/link.h"
#include "support/error.h"

namespace anywarp::amd {
namespace {

// Both ROCm 6 and 7 load this version.
constexpr uint32_t kCodeObjectVersion = 500;

// LLVM's own handler would print warnings, and end the process at an error.
struct ErrorCollector final : llvm::DiagnosticHandler {
  explicit ErrorCollector(std::string& errors) : errors(errors) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != llvm::DS_Error) return true;
    llvm::raw_string_ostream stream(errors);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    return true;
  }

  std::string& errors;
};

// The time of the scheduler and of CodeGenPrepare grows with the square of a block's length, and an unrolled
// block can have tens of thousands of instructions. Scheduled in pieces, it also spills less.
void tame_long_blocks(llvm::Function& function) {
  constexpr size_t kLong = 1500;
  constexpr size_t kPiece = 200;
  constexpr size_t kMostPrepared = 20'000;
  for (llvm::BasicBlock& block : function) {
    const size_t length = block.size();
    if (length < kLong) continue;
    if (length > kMostPrepared) set_llvm_option("disable-cgp", true);
    size_t count = 0;
    for (llvm::Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
      if (++count % kPiece != 0) continue;
      llvm::IRBuilder<> builder(&instruction);
      builder.CreateIntrinsic(llvm::Intrinsic::amdgcn_sched_barrier, builder.getInt32(0));
    }
  }
}

std::string generate(llvm::TargetMachine& machine, llvm::Module& module, llvm::CodeGenFileType type) {
  for (llvm::Function& function : module) tame_long_blocks(function);
  std::string errors;
  module.getContext().setDiagnosticHandler(std::make_unique<ErrorCollector>(errors));
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    fail(ErrorKind::Internal, "LLVM cannot generate AMD code");
  passes.run(module);
  module.getContext().setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
  if (!errors.empty()) fail(ErrorKind::Internal, "LLVM failed: {}", errors);
  return std::string(bytes);
}

}  // namespace

Machine::Machine(const Chip& chip) : chip_(chip) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  const llvm::Triple triple("amdgcn-amd-amdhsa");
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) fail(ErrorKind::Internal, "LLVM has no AMDGPU target: {}", error);
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  options.MCOptions.AsmVerbose = true;
  machine_.reset(target->createTargetMachine(
      triple, chip.name, fmt::format("+wavefrontsize{}", chip.wave_lanes), options, llvm::Reloc::PIC_));
}

Machine::~Machine() = default;

void Machine::adopt(llvm::Function& entry, const KernelMetadata& metadata, uint32_t resident_blocks) const {
  llvm::Module& module = *entry.getParent();
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  module.addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version", kCodeObjectVersion);
  llvm::StripDebugInfo(module);

  const uint32_t lanes = metadata.gpu.invocations;
  entry.addFnAttr("target-cpu", machine_->getTargetCPU());
  entry.addFnAttr("target-features", machine_->getTargetFeatureString());
  entry.addFnAttr("amdgpu-flat-work-group-size", fmt::format("{0},{0}", lanes));
  entry.addFnAttr("uniform-work-group-size", "true");
  if (resident_blocks != 0) {
    const uint32_t waves = resident_blocks * llvm::divideCeil(lanes, chip_.wave_lanes);
    entry.addFnAttr("amdgpu-waves-per-eu", std::to_string(llvm::divideCeil(waves, kSimdUnits)));
  }
  // Halves and doubles have a mode of their own, and always keep subnormals.
  if (metadata.flushes_subnormals) entry.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

std::string Machine::build_code_object(llvm::Module& module) const {
  std::string bytes;
  run_timed("generate_code", [&] { bytes = generate(*machine_, module, llvm::CodeGenFileType::ObjectFile); });
  run_timed("link", [&] { bytes = link_shared_object(bytes, false); });
  return bytes;
}

std::string Machine::list(llvm::Module& module) const {
  return generate(*machine_, module, llvm::CodeGenFileType::AssemblyFile);
}

}  // namespace anywarp::amd
