#include "compiler/target/amdgpu/lower_operations.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/target/gpu/operations.h"
#include "support/error.h"

namespace anywarp::amd {
namespace {

namespace llvm_op = llvm::Intrinsic;
using gpu::Operation;
using llvm::Value;

Value* below(llvm::CallInst* call, uint32_t limit) {
  call->addRangeRetAttr(llvm::ConstantRange({32, 0}, {32, limit}));
  return call;
}

class Lowering : llvm::IRBuilder<> {
 public:
  Lowering(const gpu::Kernel& kernel, llvm::Instruction& call)
      : IRBuilder(&call),
        lanes_(kernel.target.subgroup_lanes),
        invocations_(kernel.metadata.gpu.invocations) {}

  Value* lower(Operation operation, const ir::Values& x) {
    switch (operation) {
      case Operation::SubgroupIndex: return wave_index();
      case Operation::SubgroupLane:
        return below(ir::call(*this, ir::Intrinsic::LinearThreadId), std::min(lanes_, invocations_));
      case Operation::WorkgroupId: return workgroup_id(llvm::cast<llvm::ConstantInt>(x[0])->getZExtValue());
      case Operation::Clock: return CreateIntrinsic(llvm_op::readsteadycounter, {});
      case Operation::Pause: return CreateIntrinsic(llvm_op::amdgcn_s_sleep, getInt32(1));
      case Operation::Any: return CreateIsNotNull(ballot(x[0]));
      case Operation::Ballot: return CreateZExt(ballot(x[0]), getInt64Ty());
      case Operation::Shuffle:
        return CreateIntrinsic(llvm_op::amdgcn_ds_bpermute, {CreateShl(x[1], 2), x[0]});
      case Operation::SubgroupBarrier: return barrier(llvm_op::amdgcn_wave_barrier, "wavefront");
      case Operation::ExchangeBarrier:
      case Operation::WorkgroupBarrier: return barrier(llvm_op::amdgcn_s_barrier, "workgroup");
      default: fail(ErrorKind::Internal, "an operation of Vulkan's has reached the AMD target");
    }
  }

 private:
  Value* ballot(Value* vote) { return CreateIntrinsic(llvm_op::amdgcn_ballot, getIntNTy(lanes_), vote); }

  // In a scalar register, and so is all that follows from it alone.
  Value* wave_index() {
    if (invocations_ <= lanes_) return getInt32(0);
    Value* index = CreateLShr(CreateIntrinsic(llvm_op::amdgcn_workitem_id_x, {}), llvm::Log2_32(lanes_));
    return below(CreateIntrinsic(llvm_op::amdgcn_readfirstlane, getInt32Ty(), index),
                 llvm::divideCeil(invocations_, lanes_));
  }

  Value* workgroup_id(size_t dimension) {
    constexpr std::array kIds = {llvm_op::amdgcn_workgroup_id_x, llvm_op::amdgcn_workgroup_id_y,
                                 llvm_op::amdgcn_workgroup_id_z};
    return CreateIntrinsic(kIds.at(dimension), {});
  }

  Value* barrier(llvm_op::ID instruction, const char* scope) {
    const llvm::SyncScope::ID id = getContext().getOrInsertSyncScopeID(scope);
    CreateFence(llvm::AtomicOrdering::Release, id);
    CreateIntrinsic(instruction, {});
    return CreateFence(llvm::AtomicOrdering::Acquire, id);
  }

  uint32_t lanes_;
  uint32_t invocations_;
};

}  // namespace

void lower_operations(gpu::Kernel& kernel) {
  for (llvm::Instruction* call : ir::instructions_of(kernel.function)) {
    const std::optional<Operation> operation = gpu::called_operation(*call);
    if (operation) ir::replace(*call, Lowering(kernel, *call).lower(*operation, ir::inputs_of(*call)));
  }
}

}  // namespace anywarp::amd
