#pragma once

#include "compiler/target/gpu/kernel.h"
#include "compiler/target/gpu/structured_builder.h"

namespace anywarp::gpu {

// The invocations that must all reach an instruction together.
enum class Scope { None, Subgroup, Workgroup };

// Marks a function of the target's own that all lanes of a subgroup must call together, active or not.
inline constexpr const char* kSubgroupCallAttribute = "subgroup-call";
bool is_subgroup_call(const llvm::Instruction& instruction);

Scope scope_of(const Kernel& kernel, const llvm::Instruction& instruction);

// Whether it is a shuffle or a ballot, which on narrow subgroups passes through shared memory.
bool is_exchange(const llvm::Instruction& instruction);

// Moves exchanges together where they do not depend on each other, so that they can share a barrier. Returns
// the most slots that such a run has use for.
unsigned group_exchanges(Kernel& kernel);

// Lowers barriers and warp operations. Every invocation of their scope runs the code, and `active` says
// whether its thread takes part.
class Collectives {
 public:
  Collectives(const Kernel& kernel, StructuredBuilder& builder) : kernel_(kernel), b_(builder) {}

  // Replaces calls that follow each other directly.
  void lower(llvm::ArrayRef<llvm::Instruction*> calls, llvm::Value* active);
  llvm::Value* any(llvm::Value* condition, Scope scope);

 private:
  llvm::Value* lower_alone(llvm::Instruction& call, llvm::Value* active);
  llvm::Value* vote_of(llvm::Instruction& ballot, llvm::Value* active);
  llvm::Value* among_members(llvm::Instruction& ballot, llvm::Value* votes);
  // Returns how many of the calls it has lowered, with one barrier.
  size_t exchange(llvm::ArrayRef<llvm::Instruction*> calls, llvm::Value* active);
  llvm::Value* count(llvm::Value* condition, bool orders_all_memory);
  llvm::Value* shared_word(llvm::Value* offset);
  // Returns the variable's old value.
  llvm::Value* swap_into(llvm::Value*& variable, uint32_t initial,
                         llvm::function_ref<llvm::Value*(llvm::Value*)> next);

  const Kernel& kernel_;
  StructuredBuilder& b_;
  // Variables. Successive uses of shared memory alternate between two places, so that one barrier is enough.
  llvm::Value* exchange_offset_ = nullptr;
  llvm::Value* counter_offset_ = nullptr;
  llvm::Value* last_total_ = nullptr;
  llvm::Value* total_before_ = nullptr;
};

}  // namespace anywarp::gpu
