#pragma once

#include <llvm/IR/IRBuilder.h>

#include "contract/compile_protocol.h"

namespace anywarp::cpu {

// The parameters of the function that runs a group. The scalar kernel has those before State.
enum GroupParameter : unsigned { Context, BlockX, Group, State, Frame, Counts };

// How a block's threads are dealt into groups, each of which runs as the lanes of one vector.
class GroupLayout {
 public:
  // Groups do not follow narrower rows, which would leave too many lanes idle.
  static constexpr unsigned kMinRowThreads = 5;

  // With `keeps_warps`, a group is a warp. Otherwise groups may follow rows, which keeps addresses affine.
  GroupLayout(const CompileOptions& options, unsigned lanes, bool keeps_warps);

  unsigned lanes() const { return lanes_; }
  unsigned max_groups() const { return max_groups_; }
  unsigned max_threads() const { return max_threads_; }

  llvm::Value* group_count(llvm::IRBuilderBase& builder, llvm::Value* context) const;
  // A bit for each lane of the group that is a thread; null if all always are.
  llvm::Value* live_lanes(llvm::IRBuilderBase& builder, llvm::Value* context, llvm::Value* group) const;
  llvm::Value* linear_id(llvm::IRBuilderBase& builder, llvm::Value* group, llvm::Value* lane) const;

  // Gives the module's only function the scalar kernel's parameters, and expresses its environment and local
  // variables through them and the lane index. Returns the bytes that it uses at the start of the scratch.
  uint64_t lower_kernel(llvm::Module& module, const KernelMetadata& metadata) const;

 private:
  unsigned groups_per_row() const { return llvm::divideCeil(options_.block[0], lanes_); }
  llvm::Value* first_x(llvm::IRBuilderBase& builder, llvm::Value* group) const;
  llvm::Value* row(llvm::IRBuilderBase& builder, llvm::Value* group) const;

  const CompileOptions& options_;
  unsigned lanes_;
  bool by_rows_;
  unsigned max_threads_;
  unsigned max_groups_;
};

// Whether the instruction is the call that stands for a thread's lane in its group.
bool is_lane_index(const llvm::Instruction& instruction);

// The host address of offset 0 in the Local space.
llvm::Value* read_local_base(llvm::IRBuilderBase& builder, llvm::Value* context);

}  // namespace anywarp::cpu
