#include "compiler/passes/pass_runner.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>

#include <chrono>

#include "support/debug_options.h"
#include "support/error.h"

namespace anywarp {

void run_timed(std::string_view name, llvm::function_ref<void()> step) {
  const auto start = std::chrono::steady_clock::now();
  step();
  if (!debug_options().time_passes) return;
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  fmt::print(stderr, "anywarp: {:9.2f} ms  {}\n", elapsed.count(), name);
}

void set_llvm_option(const char* name, bool value) {
  if (llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name))
    option->addOccurrence(0, name, value ? "true" : "false");
}

void verify_module(const llvm::Module& module, std::string_view after) {
  std::string report;
  llvm::raw_string_ostream stream(report);
  if (llvm::verifyModule(module, &stream)) {
    fail(ErrorKind::Internal, "invalid IR after {}: {}", after, report);
  }
}

void PassRunner::run(std::string_view name, llvm::function_ref<void()> pass) {
  run_timed(name, pass);
  if (debug_options().dump_ir) {
    std::string text;
    llvm::raw_string_ostream(text) << module_;
    fmt::print(stderr, "; after {}\n{}\n", name, text);
  }
  if (debug_options().verify) verify_module(module_, name);
}

void PassRunner::run_llvm(std::string_view name, std::string_view pipeline) {
  run(name, [&] {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graphs;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(machine_);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graphs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graphs, modules);

    llvm::ModulePassManager passes;
    if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) {
      fail(ErrorKind::Internal, "bad pass pipeline: {}", llvm::toString(std::move(error)));
    }
    passes.run(module_, modules);
  });
}

}  // namespace anywarp
