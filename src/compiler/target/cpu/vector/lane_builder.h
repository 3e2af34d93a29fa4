#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/target/cpu/machine.h"

namespace anywarp::cpu {

// An IR builder for code that runs a group. Sets of lanes are integers with one bit per lane, so that keeping
// track of them costs no vector register.
class LaneBuilder : public llvm::IRBuilder<> {
 public:
  LaneBuilder(llvm::Function& function, unsigned lanes, const SimdUnit& simd);

  unsigned lanes() const { return lanes_; }
  const SimdUnit& simd() const { return simd_; }
  llvm::Function& function() const { return function_; }
  llvm::BasicBlock* new_block(const llvm::Twine& name);

  // The lanes that run the code being built, of which there is at least one. Null means all.
  void set_mask(llvm::Value* mask) { mask_ = mask; }
  bool is_masked() const { return mask_ != nullptr; }
  llvm::Value* mask() { return mask_ != nullptr ? mask_ : all_lanes(); }
  llvm::IntegerType* mask_type() { return getIntNTy(lanes_); }
  llvm::Constant* all_lanes() { return llvm::Constant::getAllOnesValue(mask_type()); }
  llvm::Constant* no_lanes() { return llvm::Constant::getNullValue(mask_type()); }

  // A structure widens to a structure of vectors.
  llvm::Type* widen(llvm::Type* type);
  llvm::Value* splat(llvm::Value* value);
  llvm::Value* to_bits(llvm::Value* booleans);
  llvm::Value* to_booleans(llvm::Value* bits);
  llvm::Value* blend(llvm::Value* bits, llvm::Value* chosen, llvm::Value* otherwise);

  // A stack slot that later becomes SSA values.
  llvm::AllocaInst* variable(llvm::Type* type, llvm::Constant* initial = nullptr);
  llvm::Value* read(llvm::AllocaInst* variable) { return CreateLoad(variable->getAllocatedType(), variable); }

  // Stores a vector where lanes can index it. It stays until the next use of the same `slot`.
  llvm::Value* spill(llvm::Value* vector, unsigned slot);
  llvm::LoadInst* read_lane(llvm::Value* spilled, llvm::Type* type, llvm::Value* lane);
  llvm::Value* reload_lane(llvm::Value* spilled, llvm::Type* type, unsigned lane);

  // Emits a loop over the running lanes, in ascending order. `body` gets the lane as an i32. If it returns a
  // value rather than null, the result is the vector of those values. A hot loop is partly unrolled.
  llvm::Value* for_each_lane(llvm::function_ref<llvm::Value*(llvm::Value*)> body, bool is_hot = false);

  // The vector of what `body` makes of each element of `inputs`, idle lanes too, with no loop. It uses slot
  // 0.
  llvm::Value* map_all_lanes(llvm::Value* inputs, llvm::function_ref<llvm::Value*(llvm::Value*)> body);
  // Each lane takes the i32 of the lane that `sources` names.
  llvm::Value* permute(llvm::Value* vector, llvm::Value* sources);

  using Values = llvm::SmallVector<llvm::Value*, 4>;
  // The parts are vectors or scalars.
  llvm::Value* concatenate(llvm::ArrayRef<llvm::Value*> parts);
  // Cuts each vector into that many parts, and joins what `body` makes of the first parts, the second...
  llvm::Value* in_parts(unsigned parts, llvm::ArrayRef<llvm::Value*> vectors,
                        llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> body);
  // Emits `usual` if the condition holds and `rare` if not, and merges the values that they return.
  Values either(llvm::Value* condition, llvm::function_ref<Values()> usual,
                llvm::function_ref<Values()> rare);
  void branch_usually(llvm::Value* condition, llvm::BasicBlock* usual, llvm::BasicBlock* rare);

 private:
  llvm::AllocaInst* buffer(unsigned slot);

  llvm::Function& function_;
  unsigned lanes_;
  SimdUnit simd_;
  llvm::Value* mask_ = nullptr;
  llvm::SmallDenseMap<unsigned, llvm::AllocaInst*> buffers_;
};

}  // namespace anywarp::cpu
