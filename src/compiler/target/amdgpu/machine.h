#pragma once

#include <memory>
#include <string>

#include "contract/compile_protocol.h"

namespace llvm {
class Function;
class Module;
class TargetMachine;
}  // namespace llvm

namespace anywarp::amd {

// LLVM's code generator for one chip.
class Machine {
 public:
  explicit Machine(const Chip& chip);
  ~Machine();

  llvm::TargetMachine& get() const { return *machine_; }
  // Tells LLVM the one block size that the kernel runs with, so that it takes the registers which that
  // leaves.
  void adopt(llvm::Function& entry, const KernelMetadata& metadata, uint32_t resident_blocks) const;
  // These two use the module up.
  std::string build_code_object(llvm::Module& module) const;
  std::string list(llvm::Module& module) const;

 private:
  const Chip& chip_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace anywarp::amd
