#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string_view>

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace anywarp {

// Runs passes over one module, with the dumps, timings and checks that ANYWARP_DEBUG asks for.
class PassRunner {
 public:
  // Without a machine, LLVM's passes assume no target in particular.
  explicit PassRunner(llvm::Module& module, llvm::TargetMachine* machine = nullptr)
      : module_(module), machine_(machine) {}

  void run(std::string_view name, llvm::function_ref<void()> pass);
  // `pipeline` is in the syntax of `opt -passes`.
  void run_llvm(std::string_view name, std::string_view pipeline);

 private:
  llvm::Module& module_;
  llvm::TargetMachine* machine_;
};

// Runs `step`, and prints its duration if ANYWARP_DEBUG asks for that.
void run_timed(std::string_view name, llvm::function_ref<void()> step);

// For the whole process, as on LLVM's command line.
void set_llvm_option(const char* name, bool value);

// Throws an internal Error if the module is not valid LLVM IR.
void verify_module(const llvm::Module& module, std::string_view after);

}  // namespace anywarp
