#include "compiler/target/gpu/lower_environment.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/hazards.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/gpu/launch_record.h"
#include "compiler/target/gpu/operations.h"
#include "compiler/target/gpu/report_failures.h"
#include "support/error.h"

namespace anywarp::gpu {
namespace {

using gpu_abi::LaunchHeader;
using ir::Intrinsic;
using llvm::Instruction;
using llvm::Value;

constexpr uint32_t kWarpThreads = 32;

unsigned dimension_of(const Instruction& call) {
  return llvm::cast<llvm::ConstantInt>(call.getOperand(0))->getZExtValue();
}

const char* missing_support(const Kernel& kernel, const Instruction& instruction) {
  const std::optional<Intrinsic> intrinsic = ir::called_intrinsic(instruction);
  if (!intrinsic || ir::info(*intrinsic).effect != ir::Effect::SideEffect) return nullptr;
  switch (*intrinsic) {
    case Intrinsic::Print:
    case Intrinsic::AssertFail:
    case Intrinsic::Trap:
    case Intrinsic::HeapAllocate:
    case Intrinsic::HeapFree:
    case Intrinsic::Yield: return nullptr;
    case Intrinsic::Nanoseconds:
      return kernel.target.has_device_clock ? nullptr : "it reads a clock, which this device lacks";
    case Intrinsic::StackAllocate:
    case Intrinsic::StackSave:
    case Intrinsic::StackRestore: return "it allocates on the stack at run time";
    default: return "it calls the device runtime";
  }
}

Value* lower(const Kernel& kernel, const Instruction& call, Intrinsic intrinsic,
             llvm::IRBuilderBase& builder) {
  switch (intrinsic) {
    case Intrinsic::ThreadId: return thread_id(kernel, builder, dimension_of(call));
    case Intrinsic::BlockSize: return builder.getInt32(kernel.options.block.at(dimension_of(call)));
    case Intrinsic::GridSize: return read_header(builder, &LaunchHeader::grid_size, dimension_of(call));
    case Intrinsic::DynamicSharedBytes: return read_header(builder, &LaunchHeader::dynamic_shared_bytes);
    case Intrinsic::SharedBytes:
      return builder.CreateAdd(read_header(builder, &LaunchHeader::dynamic_shared_bytes),
                               builder.getInt32(kernel.metadata.dynamic_shared_offset));
    case Intrinsic::GridId: return read_header(builder, &LaunchHeader::grid_id);
    case Intrinsic::GridWorkspace: return read_header(builder, &LaunchHeader::grid_workspace);
    case Intrinsic::ProcessorCount: return read_header(builder, &LaunchHeader::processors);
    case Intrinsic::ProcessorId: {
      Value* index = workgroup_index(builder);
      return builder.CreateURem(index, read_header(builder, &LaunchHeader::processors));
    }
    case Intrinsic::Nanoseconds: {
      Value* period =
          builder.CreateZExt(read_header(builder, &LaunchHeader::nanoseconds_per_tick), builder.getInt64Ty());
      return builder.CreateMul(gpu::call(builder, Operation::Clock), period);
    }
    default: return nullptr;
  }
}

// A block that waits for those before it must not start before them, and GPUs promise no order.
std::array<Value*, 3> count_block(const Kernel& kernel, llvm::IRBuilderBase& builder) {
  Value* slot = pointer_to(builder, builder.getInt32(kernel.shared.block_id), ir::Shared);
  ir::when(builder, builder.CreateIsNull(ir::call(builder, Intrinsic::LinearThreadId)), {}, [&] {
    Value* counter = pointer_to(builder, read_header(builder, &LaunchHeader::block_counter), ir::Global);
    builder.CreateStore(builder.CreateAtomicRMW(llvm::AtomicRMWInst::Add, counter, builder.getInt32(1), {},
                                                llvm::AtomicOrdering::Monotonic),
                        slot);
    return ir::Values();
  });
  call(builder, Operation::ExchangeBarrier);
  Value* rest = builder.CreateLoad(builder.getInt32Ty(), slot);
  std::array<Value*, 3> id = {};
  for (const unsigned dimension : {0, 1}) {
    Value* size = read_header(builder, &LaunchHeader::grid_size, dimension);
    id.at(dimension) = builder.CreateURem(rest, size);
    rest = builder.CreateUDiv(rest, size);
  }
  id[2] = rest;
  return id;
}

std::array<Value*, 3> place_block(llvm::IRBuilderBase& builder) {
  std::array<Value*, 3> id = {};
  for (const unsigned dimension : {0, 1, 2}) {
    Value* first = read_header(builder, &LaunchHeader::first_block, dimension);
    id.at(dimension) =
        builder.CreateAdd(call(builder, Operation::WorkgroupId, builder.getInt32(dimension)), first);
  }
  return id;
}

Value* linear_id(const Kernel& kernel, llvm::IRBuilderBase& builder) {
  // A software driver finds a local id with a division for each lane, so it is spared that where it can be.
  // And LLVM can then tell what a wave has in common.
  const bool prefers_subgroups =
      kernel.target.has_independent_subgroups ||
      (!kernel.target.interleaves_subgroups && kernel.threads % kernel.target.subgroup_lanes == 0);
  if (!kernel.has_warp_layout && !prefers_subgroups) return call(builder, Operation::LocalIndex);
  Value* first = builder.CreateMul(call(builder, Operation::SubgroupIndex),
                                   builder.getInt32(kernel.target.subgroup_lanes));
  Value* invocation = builder.CreateAdd(first, call(builder, Operation::SubgroupLane));
  if (!kernel.has_warp_layout || kernel.warp_lanes == kWarpThreads) return invocation;
  Value* warp = builder.CreateLShr(invocation, llvm::Log2_32(kernel.warp_lanes));
  Value* lane = builder.CreateAnd(invocation, kernel.warp_lanes - 1);
  return builder.CreateOr(builder.CreateMul(warp, builder.getInt32(kWarpThreads)), lane);
}

}  // namespace

void check_support(const Kernel& kernel) {
  for (const Instruction& instruction : llvm::instructions(kernel.function)) {
    if (const char* reason = missing_support(kernel, instruction))
      fail(ErrorKind::Unsupported, "{}", describe(reason, instruction));
  }
}

Value* thread_id(const Kernel& kernel, llvm::IRBuilderBase& builder, unsigned dimension) {
  const auto& size = kernel.options.block;
  if (size.at(dimension) == 1) return builder.getInt32(0);
  const uint32_t stride = dimension == 0 ? 1 : dimension == 1 ? size[0] : size[0] * size[1];
  Value* id = builder.CreateUDiv(ir::call(builder, Intrinsic::LinearThreadId), builder.getInt32(stride));
  return stride * size.at(dimension) == kernel.threads
             ? id
             : builder.CreateURem(id, builder.getInt32(size.at(dimension)));
}

Value* workgroup_index(llvm::IRBuilderBase& builder) {
  Value* index = call(builder, Operation::WorkgroupId, builder.getInt32(2));
  for (const unsigned dimension : {1, 0}) {
    index = builder.CreateMul(index, read_header(builder, &LaunchHeader::dispatch_size, dimension));
    index = builder.CreateAdd(index, call(builder, Operation::WorkgroupId, builder.getInt32(dimension)));
  }
  return index;
}

void lower_environment(Kernel& kernel) {
  for (Instruction* call : ir::instructions_of(kernel.function)) {
    const std::optional<Intrinsic> intrinsic = ir::called_intrinsic(*call);
    llvm::IRBuilder<> builder(call);
    if (Value* value = intrinsic ? lower(kernel, *call, *intrinsic, builder) : nullptr)
      ir::replace(*call, value);
  }
}

void lower_heap_calls(Kernel& kernel) {
  for (Instruction* call : ir::instructions_of(kernel.function)) {
    const std::optional<Intrinsic> intrinsic = ir::called_intrinsic(*call);
    if (intrinsic != Intrinsic::HeapAllocate && intrinsic != Intrinsic::HeapFree) continue;
    kernel.metadata.gpu.allocates = true;
    llvm::IRBuilder<> builder(call);
    const ir::Values operands = {read_header(builder, &LaunchHeader::heap),
                                 read_header(builder, &LaunchHeader::heap_words), call->getOperand(0)};
    if (intrinsic == Intrinsic::HeapAllocate) {
      ir::replace(*call, call_routine(builder, "allocate", call->getType(), operands));
      continue;
    }
    ir::when(builder, builder.CreateIsNull(call_routine(builder, "free", builder.getInt32Ty(), operands)), {},
             [&] {
               report_failure(kernel, builder, gpu_abi::Failure::BadFree);
               return ir::Values();
             });
    call->eraseFromParent();
  }
}

void lower_block_ids(Kernel& kernel) {
  llvm::IRBuilder<> builder(&*kernel.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const std::array<Value*, 3> id =
      kernel.metadata.gpu.counts_blocks ? count_block(kernel, builder) : place_block(builder);
  for (Instruction* call : ir::instructions_of(kernel.function)) {
    if (ir::called_intrinsic(*call) == Intrinsic::BlockId) ir::replace(*call, id.at(dimension_of(*call)));
  }
}

void lower_linear_ids(Kernel& kernel) {
  llvm::IRBuilder<> builder(&*kernel.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* id = linear_id(kernel, builder);
  for (Instruction* call : ir::instructions_of(kernel.function)) {
    if (ir::called_intrinsic(*call) == Intrinsic::LinearThreadId) ir::replace(*call, id);
  }
}

}  // namespace anywarp::gpu
