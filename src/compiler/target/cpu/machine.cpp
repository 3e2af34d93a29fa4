#include "compiler/target/cpu/machine.h"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/passes/pass_runner.h"
#include "compiler/target/link.h"
#include "support/debug_options.h"
#include "support/error.h"

namespace anywarp::cpu {
namespace {

void register_targets() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
}

SimdUnit simd_of(const llvm::TargetMachine& machine) {
  if (!machine.getTargetTriple().isX86()) return {SimdLevel::Basic, 4, false};
  const llvm::MCSubtargetInfo& processor = *machine.getMCSubtargetInfo();
  if (processor.checkFeatures("+avx512f,+avx512bw,+avx512dq,+avx512vl"))
    return {SimdLevel::Avx512, 16, true, processor.checkFeatures("+avx512vnni")};
  return processor.checkFeatures("+avx2") ? SimdUnit{SimdLevel::Avx2, 8} : SimdUnit{SimdLevel::Basic, 4};
}

// Strength reduction gains nothing where one address serves many lanes. CodeGenPrepare gains little in a huge
// function, and its time grows faster than the size.
void skip_slow_passes(const llvm::Module& module) {
  constexpr unsigned kMaxInstructions = 6'000;
  set_llvm_option("disable-lsr", true);
  set_llvm_option("disable-cgp", llvm::any_of(module, [](const llvm::Function& function) {
                    return function.getInstructionCount() > kMaxInstructions;
                  }));
}

std::string generate(llvm::TargetMachine& machine, llvm::Module& module, llvm::CodeGenFileType type) {
  skip_slow_passes(module);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  auto* code = new llvm::MachineModuleInfoWrapperPass(&machine);
  llvm::TargetPassConfig* pipeline = machine.createPassConfig(passes);
  passes.add(pipeline);
  passes.add(code);
  pipeline->setDisableVerify(true);
  // These are slow and gain nothing: processors reorder by themselves, and kernels describe no variables.
  if (machine.getTargetTriple().isX86()) pipeline->disablePass(&llvm::MachineSchedulerID);
  pipeline->disablePass(&llvm::PostRASchedulerID);
  pipeline->disablePass(&llvm::LiveDebugValuesID);
  // This would move arithmetic past the guards of later accesses, and spill all that they load.
  pipeline->disablePass(&llvm::MachineSinkingLegacyID);
  bool failed = pipeline->addISelPasses();
  pipeline->addMachinePasses();
  pipeline->setInitialized();
  failed |= machine.addAsmPrinter(passes, stream, nullptr, type, code->getMMI().getContext());
  if (failed) fail(ErrorKind::Internal, "LLVM cannot generate code for {}", machine.getTargetTriple().str());
  passes.run(module);
  return std::string(bytes);
}

}  // namespace

CpuModel host_model() {
  const llvm::StringMap<bool> host_features = llvm::sys::getHostCPUFeatures();
  if (debug_options().only_sse2 && host_features.lookup("sse2")) {
    return {llvm::sys::getProcessTriple(), "x86-64", host_features.lookup("cx16") ? "+cx16" : ""};
  }
  if (debug_options().only_avx2 && host_features.lookup("avx512f")) {
    return {llvm::sys::getProcessTriple(), "x86-64-v3", ""};
  }
  llvm::SubtargetFeatures features;
  for (const auto& [name, present] : host_features) features.AddFeature(name, present);
  return {llvm::sys::getProcessTriple(), llvm::sys::getHostCPUName().str(), features.getString()};
}

Machine::Machine(const CpuModel& model) {
  register_targets();
  const llvm::Triple triple(model.triple);
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) fail(ErrorKind::Unsupported, "the CPU device needs x86-64 or AArch64: {}", error);
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  // A call of a vector twin then costs only the registers that it uses.
  options.EnableIPRA = true;
  machine_.reset(target->createTargetMachine(triple, model.name, model.features, options, llvm::Reloc::PIC_));
  simd_ = simd_of(*machine_);
}

Machine::~Machine() = default;

void Machine::adopt(llvm::Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.addFnAttr("target-cpu", machine_->getTargetCPU());
    function.addFnAttr("target-features", machine_->getTargetFeatureString());
    function.addFnAttr("prefer-vector-width", std::to_string(simd_.lanes * 32));
    function.addFnAttr("probe-stack", "inline-asm");
    function.addFnAttr(llvm::Attribute::NullPointerIsValid);
    function.setUWTableKind(llvm::UWTableKind::Default);
    function.setDoesNotThrow();
  }
}

std::string Machine::build_shared_object(llvm::Module& module) const {
  if (debug_options().dump_assembly) {
    const std::string text =
        generate(*machine_, *llvm::CloneModule(module), llvm::CodeGenFileType::AssemblyFile);
    fmt::print(stderr, "{}", text);
  }
  std::string bytes;
  run_timed("generate_code", [&] { bytes = generate(*machine_, module, llvm::CodeGenFileType::ObjectFile); });
  const bool for_host =
      machine_->getTargetTriple().getArch() == llvm::Triple(llvm::sys::getProcessTriple()).getArch();
  run_timed("link", [&] { bytes = link_shared_object(bytes, for_host); });
  return bytes;
}

}  // namespace anywarp::cpu
