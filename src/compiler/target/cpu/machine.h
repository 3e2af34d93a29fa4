#pragma once

#include <memory>
#include <string>

#include "compiler/target/cpu/cpu_model.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace anywarp::cpu {

// Basic is SSE or NEON, which have no masked accesses.
enum class SimdLevel { Basic, Avx2, Avx512 };

struct SimdUnit {
  SimdLevel level = SimdLevel::Basic;
  unsigned lanes = 4;  // of 32 bits, per register
  bool is_x86 = true;
  bool has_byte_products = false;  // AVX-512's VNNI

  unsigned registers() const { return is_x86 && level != SimdLevel::Avx512 ? 16 : 32; }
  bool has_mask_registers() const { return level == SimdLevel::Avx512; }
  bool has_masked_access(size_t bytes) const {
    return has_mask_registers() || (level == SimdLevel::Avx2 && bytes >= 4);
  }
  // AVX2 has gathers too, but on most of its processors scalar loads are faster.
  bool has_fast_gather(size_t bytes) const { return level == SimdLevel::Avx512 && bytes >= 4; }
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
