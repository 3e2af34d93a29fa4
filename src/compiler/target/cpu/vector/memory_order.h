#pragma once

#include <llvm/ADT/MapVector.h>

#include "compiler/target/cpu/vector/access_runs.h"
#include "compiler/target/cpu/vector/lane_builder.h"

// When each thread loads a float4, treats its fields alike and stores a float4, it does not matter which lane
// has which field. The work can then be done on *chunks*, the vectors as they lie in memory, with no shuffle.
namespace anywarp::cpu {

// The members in the order of their fields, if the lanes' structures are whole and follow each other. Else
// empty.
llvm::SmallVector<llvm::Instruction*, 4> dense_fields(const AccessRun& run, const LaneShape& root);

LaneBuilder::Values chunks_from_fields(LaneBuilder& builder, llvm::ArrayRef<llvm::Value*> fields);
LaneBuilder::Values fields_from_chunks(LaneBuilder& builder, llvm::ArrayRef<llvm::Value*> chunks);

// The chunks of one emission of a block.
class MemoryOrder {
 public:
  // Gives an instruction's vector for vectors of its inputs. Null stands for an input that is uniform.
  using Widen = llvm::function_ref<llvm::Value*(llvm::Instruction&, llvm::ArrayRef<llvm::Value*>)>;

  explicit MemoryOrder(const ShapeAnalysis& shapes) : shapes_(shapes) {}

  void add_loads(llvm::ArrayRef<llvm::Instruction*> fields, LaneBuilder::Values chunks);
  // The chunks for these stores. Empty unless all their values come from loaded chunks by the same
  // operations, which nothing else needs.
  LaneBuilder::Values compute_for(llvm::ArrayRef<llvm::Instruction*> stores, Widen widen);

 private:
  using Tuple = llvm::SmallVector<llvm::Value*, 4>;  // a value for each field

  bool match(const Tuple& values, llvm::MapVector<llvm::Value*, Tuple>& steps, unsigned depth) const;

  const ShapeAnalysis& shapes_;
  llvm::DenseMap<const llvm::Value*, std::pair<Tuple, LaneBuilder::Values>> loads_;  // by the first field
};

}  // namespace anywarp::cpu
