#pragma once

#include "compiler/target/cpu/vector/access_runs.h"
#include "compiler/target/cpu/vector/lane_builder.h"

namespace anywarp::cpu {

// Performs a run of loads or stores whose lanes lie at constant distances from lane 0, without a gather or a
// scatter. It never touches memory that could fault or that another worker could be writing.
class PatternedAccess {
 public:
  PatternedAccess(LaneBuilder& builder, const AccessRun& run, const LaneShape& shape);

  bool is_possible() const { return method_ != Method::None; }
  // `origin` points where the run's root does in lane 0. There is one vector for each member.
  LaneBuilder::Values load(llvm::Value* origin);
  void store(llvm::Value* origin, llvm::ArrayRef<llvm::Value*> vectors);

 private:
  enum class Method {
    None,
    Covering,  // one wide access, and shuffles between it and the lanes
    Separate,  // a scalar access for each lane
  };

  Method choose_method() const;
  bool may_load_idle_lanes() const;
  llvm::Value* pointer_to(llvm::Value* origin, int64_t position);
  llvm::Value* covering_mask();
  llvm::SmallVector<int> sources() const;
  llvm::Type* covering_type() const { return llvm::FixedVectorType::get(type_, span_); }

  LaneBuilder& builder_;
  const AccessRun& run_;
  llvm::Type* type_;
  int64_t size_;
  bool is_private_;
  int64_t start_ = 0;                 // bytes from the origin to position 0
  llvm::SmallVector<int> positions_;  // in elements, for each member's lanes in turn
  size_t span_ = 0;
  size_t distinct_ = 0;
  Method method_ = Method::None;
};

}  // namespace anywarp::cpu
