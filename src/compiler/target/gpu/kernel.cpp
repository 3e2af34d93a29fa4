#include "compiler/target/gpu/kernel.h"

#include <llvm/IR/Module.h>

#include "compiler/devlib/link_device_library.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/passes/inline_functions.h"
#include "compiler/target/gpu/exits.h"
#include "support/error.h"

namespace anywarp {

// The build generates this from routines/.
std::string_view gpu_routines_bitcode();

namespace gpu {
namespace {

constexpr uint32_t kWarpThreads = 32;
constexpr uint32_t kMaxSubgroupLanes = 64;
constexpr const char* kRoutinePrefix = "aw_routine_";

}  // namespace

Kernel::Kernel(llvm::Function& function, const CompileOptions& options, const Target& target,
               KernelMetadata& metadata)
    : function(function),
      options(options),
      target(target),
      metadata(metadata),
      threads(options.block[0] * options.block[1] * options.block[2]),
      linear_ids(threads),
      warp_lanes(threads <= target.subgroup_lanes ? std::min(target.warp_lanes, target.subgroup_lanes)
                                                  : target.warp_lanes) {
  if (threads == 0) fail(ErrorKind::Internal, "a kernel for a GPU needs its block's shape");
  if (target.subgroup_lanes > kMaxSubgroupLanes) {
    fail(ErrorKind::Unsupported, "subgroups of {} invocations are not supported", target.subgroup_lanes);
  }
  metadata.gpu.invocations = threads;
}

void Kernel::lay_out_warps() {
  if (std::exchange(has_warp_layout, true)) return;
  metadata.gpu.invocations =
      llvm::alignTo(llvm::divideCeil(threads, kWarpThreads) * warp_lanes, target.subgroup_lanes);
  linear_ids = (metadata.gpu.invocations / warp_lanes - 1) * kWarpThreads + warp_lanes;
  if (linear_ids <= threads) return;
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  leave_if(builder,
           builder.CreateICmpUGE(ir::call(builder, ir::Intrinsic::LinearThreadId), builder.getInt32(threads)),
           exit_block(function));
}

llvm::Value* Kernel::invocation(llvm::IRBuilderBase& builder) const {
  llvm::Value* id = ir::call(builder, ir::Intrinsic::LinearThreadId);
  if (!has_warp_layout || warp_lanes == kWarpThreads) return id;
  llvm::Value* first =
      builder.CreateMul(builder.CreateLShr(id, llvm::Log2_32(kWarpThreads)), builder.getInt32(warp_lanes));
  return builder.CreateAdd(first, builder.CreateAnd(id, warp_lanes - 1));
}

llvm::Value* pointer_to(llvm::IRBuilderBase& builder, llvm::Value* address, unsigned space) {
  return builder.CreateIntToPtr(address, builder.getPtrTy(space));
}

llvm::Value* load_invariant(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* pointer) {
  llvm::LoadInst* load = builder.CreateLoad(type, pointer);
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
  return load;
}

llvm::Value* call_routine(llvm::IRBuilderBase& builder, const char* name, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> operands) {
  return ir::call_named(builder, llvm::Twine(kRoutinePrefix) + name, result, operands);
}

void link_routines(llvm::Module& module) {
  link_library(module, gpu_routines_bitcode(), kRoutinePrefix);
  link_device_library(module);
  inline_calls(module);
}

}  // namespace gpu
}  // namespace anywarp
