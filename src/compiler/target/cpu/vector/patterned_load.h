#pragma once

#include "compiler/target/cpu/vector/access_pattern.h"

namespace anywarp::cpu {

// Loads a pattern in pieces of one width, packs these into registers, and shuffles those into the lanes. The
// width, from one element to one register, is the one that takes the fewest instructions.
class PatternedLoad {
 public:
  PatternedLoad(LaneBuilder& builder, const AccessPattern& pattern);

  bool is_possible() const { return plan_ || structures_; }
  // `origin` is the first member's pointer in lane 0. There is one vector of the pattern's type for each
  // member.
  LaneBuilder::Values emit(llvm::Value* origin);

 private:
  // One register of the result.
  struct Output {
    llvm::SmallVector<int64_t> pieces;  // their offsets, in the order in which they are packed
    llvm::SmallVector<int> sources;     // for each lane, its first byte among the packed pieces
  };

  struct Plan {
    int64_t width = 0;
    int64_t unit = 0;  // the bytes that shuffles and masks treat as one
    llvm::SmallVector<Output, 2> outputs;
    size_t cost = 0;
  };

  struct Structures {
    int64_t fields;
    int64_t lowest;  // where a structure starts, in bytes from the first member
  };

  bool find_structures();
  LaneBuilder::Values emit_structures(llvm::Value* origin);
  std::optional<llvm::SmallVector<int64_t>> cover(int64_t width) const;
  std::optional<Plan> plan_for(int64_t width) const;
  size_t cost_of(const Plan& plan) const;
  llvm::Value* load_piece(llvm::Value* origin, int64_t piece);
  llvm::Value* pack(llvm::Value* origin, llvm::ArrayRef<int64_t> pieces, size_t room);
  llvm::Value* emit_output(llvm::Value* origin, const Output& output);

  LaneBuilder& builder_;
  const AccessPattern& pattern_;
  bool is_masked_;
  int64_t register_bytes_;
  std::optional<Plan> plan_;
  std::optional<Structures> structures_;
  llvm::SmallDenseMap<int64_t, llvm::Value*, 16> loaded_;
};

}  // namespace anywarp::cpu
