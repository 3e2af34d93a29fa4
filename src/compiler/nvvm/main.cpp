// libexec/anywarp-nvvm: links NVVM IR and compiles it to PTX, as contract/nvvm_helper.h describes.

#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include <cstdio>
#include <span>

#include "compiler/nvvm/upgrade_dialect.h"
#include "contract/nvvm_helper.h"
#include "support/error.h"
#include "support/files.h"
#include "support/prefix.h"

namespace anywarp::nvvm {
namespace {

using namespace llvm;
using Arguments = std::span<char* const>;

constexpr unsigned kLeastArchitecture = 70;
constexpr unsigned kDeviceArchitecture = 80;

[[noreturn]] void stop(ExitStatus status, const std::string& message) {
  std::fprintf(stderr, "error: %s\n", message.c_str());
  std::_Exit(status);
}

struct Options {
  unsigned architecture = kDeviceArchitecture;
  unsigned level = 3;
  unsigned flushes_denormals = 0;
  unsigned divides_precisely = 1;
  unsigned roots_precisely = 1;
  unsigned contracts = 1;
};

Options parse_options(Arguments arguments) {
  constexpr std::pair<const char*, unsigned Options::*> kNumbers[] = {
      {"-arch=compute_", &Options::architecture}, {"-opt=", &Options::level},
      {"-ftz=", &Options::flushes_denormals},     {"-prec-div=", &Options::divides_precisely},
      {"-prec-sqrt=", &Options::roots_precisely}, {"-fma=", &Options::contracts}};
  Options options;
  for (const StringRef argument : arguments) {
    // What the modules have of line information is always kept, and "LTO IR" is PTX.
    bool is_valid = argument == "-g" || argument == "-generate-line-info" || argument == "-gen-lto" ||
                    argument.starts_with("-jump-table-density=");
    for (const auto& [start, member] : kNumbers) {
      if (StringRef value = argument; value.consume_front(start))
        is_valid = !value.rtrim("af").getAsInteger(10, options.*member);
    }
    if (!is_valid) stop(kBadOption, fmt::format("there is no option '{}'", argument.str()));
  }
  options.architecture = std::clamp(options.architecture, kLeastArchitecture, kDeviceArchitecture);
  return options;
}

std::unique_ptr<TargetMachine> make_machine(const Options& options) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // As for `anywarp cc`, remainder loops would only be in the way of the compile across threads.
  std::vector<const char*> flags = {"", "-unroll-runtime=false", "-disable-auto-upgrade-debug-info"};
  if (options.divides_precisely == 0) flags.push_back("-nvptx-prec-divf32=0");
  if (options.roots_precisely == 0) flags.push_back("-nvptx-prec-sqrtf32=0");
  cl::ParseCommandLineOptions(static_cast<int>(flags.size()), flags.data());
  const Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  return std::unique_ptr<TargetMachine>(TargetRegistry::lookupTarget(triple, error)
                                            ->createTargetMachine(triple,
                                                                  fmt::format("sm_{}", options.architecture),
                                                                  "+ptx87", {}, std::nullopt));
}

// The math library rounds each step with care, so only the program's own arithmetic may be fused.
void allow_contraction(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (isa<BinaryOperator>(instruction) && isa<FPMathOperator>(instruction))
        instruction.setHasAllowContract(true);
    }
  }
}

class Program {
 public:
  explicit Program(const Options& options) : options_(options), machine_(make_machine(options)) {
    adopt(whole_);
    whole_.addModuleFlag(Module::Override, "nvvm-reflect-ftz", options.flushes_denormals);
    whole_.addModuleFlag(Module::Override, "nvvm-reflect-prec-sqrt", options.roots_precisely);
  }

  void add(const std::string& path, const std::string& name, bool is_lazy) {
    std::string contents = read_file(path);
    if (!contents.starts_with("BC")) contents.resize(std::min(contents.find('\0'), contents.size()));
    SMDiagnostic diagnostic;
    std::unique_ptr<Module> module = parseIR({contents, name}, diagnostic, context_);
    if (!module) {
      stop(kBadModule, fmt::format("{}:{}:{}: {}", name, diagnostic.getLineNo(), diagnostic.getColumnNo() + 1,
                                   diagnostic.getMessage().str()));
    }
    adopt(*module);
    upgrade_dialect(*module);
    check(*module);
    if (!is_lazy && options_.contracts != 0) allow_contraction(*module);
    const auto hide = [](Module& linked, const StringSet<>& added) {
      internalizeModule(linked, [&](const GlobalValue& value) { return !added.contains(value.getName()); });
    };
    const bool failed = is_lazy ? Linker::linkModules(whole_, std::move(module), Linker::LinkOnlyNeeded, hide)
                                : Linker::linkModules(whole_, std::move(module));
    if (failed) stop(kFailed, fmt::format("{} cannot be linked", name));
  }

  bool lacks_math() const {
    return any_of(whole_, [](const Function& function) {
      return function.isDeclaration() && function.getName().starts_with("__nv_");
    });
  }

  std::string compile() {
    for (Function& function : whole_) {
      if (options_.flushes_denormals != 0) function.addFnAttr("denormal-fp-math-f32", "preserve-sign");
    }
    const char* pipeline = options_.level == 0 ? "default<O0>,globaldce" : "default<O3>";
    LLVMPassBuilderOptionsRef tuning = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(tuning, 0);
    LLVMPassBuilderOptionsSetLoopInterleaving(tuning, 0);
    if (LLVMRunPasses(wrap(&whole_), pipeline, reinterpret_cast<LLVMTargetMachineRef>(machine_.get()),
                      tuning))
      stop(kFailed, "LLVM's optimiser failed");
    LLVMDisposePassBuilderOptions(tuning);

    SmallString<0> ptx;
    raw_svector_ostream stream(ptx);
    legacy::PassManager passes;
    machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
    passes.run(whole_);
    return ptx.str().str();
  }

 private:
  void adopt(Module& module) const {
    module.setTargetTriple(machine_->getTargetTriple());
    module.setDataLayout(machine_->createDataLayout());
  }

  // Only lines are kept of the debug information, and none if this LLVM finds it broken.
  static void check(Module& module) {
    bool has_broken_debug_information = false;
    if (verifyModule(module, &errs(), &has_broken_debug_information))
      stop(kBadModule, fmt::format("{} is not valid IR", module.getName().str()));
    if (has_broken_debug_information) {
      StripDebugInfo(module);
    } else {
      stripNonLineTableDebugInfo(module);
    }
  }

  const Options options_;
  const std::unique_ptr<TargetMachine> machine_;
  LLVMContext context_;
  Module whole_{"program", context_};
};

void run(Arguments arguments) {
  size_t modules_end = 3;
  while (modules_end < arguments.size() && StringRef(arguments[modules_end]) != kOptions) modules_end += 3;
  if (modules_end >= arguments.size()) stop(kFailed, "only libNVVM should run this program");
  Program program(parse_options(arguments.subspan(modules_end + 1)));
  for (const bool is_lazy : {false, true}) {
    for (size_t index = 3; index < modules_end; index += 3) {
      if (is_lazy == (StringRef(arguments[index]) == kLazyModule))
        program.add(arguments[index + 1], arguments[index + 2], is_lazy);
    }
  }
  if (StringRef(arguments[1]) == kVerify) return write_file(arguments[2], "");
  if (program.lacks_math())
    program.add(install_prefix() / "nvvm/libdevice/libdevice.10.bc", "libdevice", true);
  write_file(arguments[2], program.compile());
}

}  // namespace
}  // namespace anywarp::nvvm

int main(int argc, char** argv) try {
  anywarp::nvvm::run({argv, static_cast<size_t>(argc)});
  return 0;
} catch (const std::exception& error) {
  anywarp::nvvm::stop(anywarp::nvvm::kBadModule, error.what());
}
