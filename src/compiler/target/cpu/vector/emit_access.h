#pragma once

#include "compiler/target/cpu/vector/access_runs.h"
#include "compiler/target/cpu/vector/lane_addresses.h"
#include "compiler/target/cpu/vector/outliner.h"

namespace anywarp::cpu {

// Emits loads, stores and atomics for the running lanes. Idle lanes never fault or change memory.
class AccessEmitter {
 public:
  // The builder must be at the group's start.
  AccessEmitter(LaneBuilder& builder, LaneValues& values)
      : builder_(builder), values_(values), bases_(builder), outliner_(builder) {}

  void emit_run(const AccessRun& run, bool may_outline);
  // For runs that have dense_fields, with all lanes running. The first defines the fields too.
  LaneBuilder::Values load_chunks(const AccessRun& run, llvm::ArrayRef<llvm::Instruction*> fields);
  void store_chunks(const AccessRun& run, llvm::ArrayRef<llvm::Instruction*> fields,
                    llvm::ArrayRef<llvm::Value*> chunks);
  void emit_read_modify_write(llvm::Instruction& atomic);

 private:
  llvm::Value* first_pointer(const llvm::Instruction& access, llvm::Value* root, int64_t displacement);
  llvm::Value* chunk_pointer(const AccessRun& run, size_t chunk);
  void emit_uniform(const AccessRun& run);
  void emit_for_lanes(const AccessRun& run, bool may_outline);
  LaneBuilder::Values access_lanes(const AccessRun& run, llvm::Value* origin, llvm::Value* start);
  LaneBuilder::Values access_out_of_step(const AccessRun& run, llvm::Value* start);
  LaneBuilder::Values access_each_lane(const AccessRun& run, llvm::Value* start, bool is_rare);
  llvm::Value* gather(const llvm::Instruction& load, LaneAddresses addresses, bool needs_loop);
  void scatter(const llvm::Instruction& store, LaneAddresses addresses, bool is_hot);
  llvm::Value* update_one_address(const llvm::Instruction& atomic);

  LaneBuilder& builder_;
  LaneValues& values_;
  SpaceBases bases_;
  Outliner outliner_;
};

}  // namespace anywarp::cpu
