#pragma once

#include "compiler/target/cpu/vector/lane_values.h"

namespace anywarp::cpu {

// The host address of offset 0 in each space, read once at the group's start.
class SpaceBases {
 public:
  explicit SpaceBases(LaneBuilder& builder);
  // Null for a space whose addresses are host addresses.
  llvm::Value* of(unsigned space) const { return bases_.lookup(space); }
  // The host address of an offset, in any space.
  llvm::Value* displaced(LaneBuilder& builder, unsigned space, int64_t offset) const;

 private:
  llvm::SmallDenseMap<unsigned, llvm::Value*, 8> bases_;
};

// A value for use inside LaneBuilder::for_each_lane. Construct it before the loop, with a slot of its own.
class LaneReader {
 public:
  LaneReader(LaneBuilder& builder, LaneValues& values, llvm::Value* value, unsigned slot);
  llvm::Value* at(llvm::Value* lane) const;

 private:
  LaneBuilder& builder_;
  LaneValues& values_;
  llvm::Value* value_;
  llvm::Value* spilled_ = nullptr;
};

// The same for some operands of an instruction. Each has the slot of its operand number.
class OperandReaders {
 public:
  OperandReaders(LaneBuilder& builder, LaneValues& values, llvm::User::const_op_range operands);
  LaneBuilder::Values at(llvm::Value* lane) const;

 private:
  llvm::SmallVector<LaneReader, 4> readers_;
};

// The lanes' addresses in an access that follows no pattern, as a uniform pointer and scaled indices. Gathers
// take that form, and 32-bit indices need half the work of 64-bit addresses.
class LaneAddresses {
 public:
  LaneAddresses(LaneBuilder& builder, LaneValues& values, const SpaceBases& bases,
                const llvm::Instruction& access);
  // The host addresses `start` + `root`.
  LaneAddresses(LaneBuilder& builder, LaneValues& values, llvm::Value* root, llvm::Value* start);

  llvm::Value* indices() { return values_.recompute(index_); }
  llvm::Value* index() const { return index_; }
  // Whether an index can grow by that many bytes' worth without wrapping.
  llvm::Value* stays_in_range(llvm::Value* index, uint64_t bytes);
  uint64_t scale() const { return scale_; }
  // Host pointers, for one index or for a vector of them.
  llvm::Value* pointers_for(llvm::Value* indices);
  // Calls `body` with each running lane and its host pointer. It uses slot 0.
  llvm::Value* for_each(llvm::function_ref<llvm::Value*(llvm::Value*, llvm::Value*)> body,
                        bool is_hot = false);

 private:
  void peel_uniform_terms();

  LaneBuilder& builder_;
  LaneValues& values_;
  llvm::Value* start_ = nullptr;
  llvm::Value* index_ = nullptr;  // a value of the scalar kernel
  uint64_t scale_ = 1;
  bool is_unsigned_ = false;
};

}  // namespace anywarp::cpu
