#pragma once

#include <llvm/IR/IRBuilder.h>

#include "contract/compile_protocol.h"

namespace anywarp::cpu {

// The parameters of the function that runs a group. The scalar kernel has those before State.
// BlockEnd follows the last blockIdx.x that is to run.
enum GroupParameter : unsigned { Context, BlockX, BlockEnd, Group, State, Frame, Counts };

// How a block's threads are dealt into groups, each of which runs as the lanes of one vector.
class GroupLayout {
 public:
  // Groups do not follow narrower rows, which would leave too many lanes idle.
  static constexpr unsigned kMinRowThreads = 5;

  // With `keeps_warps`, a group is a warp. Otherwise groups may follow rows, which keeps addresses affine.
  GroupLayout(const CompileOptions& options, unsigned lanes, bool keeps_warps);
  // The same, with each group's threads from that many neighbouring blocks side by side.
  GroupLayout joining(unsigned blocks) const;
  // The same, for up to that many neighbouring blocks whose groups take turns, as if they were one block.
  GroupLayout interleaving(unsigned blocks) const;
  // Whether each group fills its lanes, as joining needs.
  bool is_dense() const;

  unsigned lanes() const { return lanes_ * joined_blocks_; }
  unsigned joined_blocks() const { return joined_blocks_; }
  unsigned interleaved_blocks() const { return interleaved_blocks_; }
  unsigned max_groups() const { return max_groups_ * interleaved_blocks_; }
  bool has_rows() const { return options_.block[1] != 1 || options_.block[2] != 1; }
  unsigned max_threads() const { return max_threads_; }

  // For one block.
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
  unsigned lanes_;  // for one block
  unsigned joined_blocks_ = 1;
  unsigned interleaved_blocks_ = 1;
  bool by_rows_;
  unsigned max_threads_;
  unsigned max_groups_;  // for one block
};

// Whether the instruction is the call that stands for a thread's lane in its group.
bool is_lane_index(const llvm::Instruction& instruction);

// The host address of offset 0 in the Local space.
llvm::Value* read_local_base(llvm::IRBuilderBase& builder, llvm::Value* context);

}  // namespace anywarp::cpu
