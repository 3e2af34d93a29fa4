#pragma once

#include <memory>
#include <string>

#include "compiler/target/cpu/cpu_model.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace anywarp::cpu {

struct SimdUnit {
  unsigned lanes = 4;  // of 32 bits, per register
  unsigned registers = 16;
  bool has_mask_registers = false;
  bool has_gather = false;
};

// LLVM's code generator and linker for one processor.
class Machine {
 public:
  explicit Machine(const CpuModel& model);
  ~Machine();

  const SimdUnit& simd() const { return simd_; }
  llvm::TargetMachine* llvm_machine() const { return machine_.get(); }

  // Gives the module this machine's triple and data layout, and its functions this machine's features.
  void adopt(llvm::Module& module) const;
  std::string build_shared_object(llvm::Module& module) const;

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  SimdUnit simd_;
};

}  // namespace anywarp::cpu
