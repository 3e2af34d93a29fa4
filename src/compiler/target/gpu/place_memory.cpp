#include "compiler/target/gpu/place_memory.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/gpu/collectives.h"
#include "compiler/target/gpu/launch_record.h"
#include "compiler/target/gpu/lower_environment.h"
#include "compiler/target/gpu/routines/scheduler.h"
#include "compiler/target/gpu/structurise.h"
#include "support/error.h"

namespace anywarp::gpu {
namespace {

using gpu_abi::LaunchHeader;
using llvm::Instruction;
using llvm::Value;

constexpr uint32_t kMaxExchangeSlots = 8;
constexpr uint32_t kControlBytes = 16;
constexpr uint32_t kScratchAlignment = 256;

bool uses_space(Kernel& kernel, unsigned space) {
  return llvm::any_of(llvm::instructions(kernel.function), [&](const Instruction& access) {
    return is_access(access) && space_of(access) == space;
  });
}

bool needs_global_atomics(Kernel& kernel) {
  if (kernel.target.has_shared_views && kernel.target.has_shared_int64_atomics) return false;
  return llvm::any_of(llvm::instructions(kernel.function), [](const Instruction& access) {
    return is_access(access) && access.isAtomic() && space_of(access) == ir::Shared &&
           accessed_type(access)->getPrimitiveSizeInBits() == 64;
  });
}

// Returns whether the program's own shared memory has a place.
bool lay_out_shared(Kernel& kernel, uint32_t program_bytes) {
  const bool is_scheduled = kernel.metadata.mode == ExecutionMode::Threads;
  const uint32_t invocations = kernel.metadata.gpu.invocations;
  const uint32_t wanted_slots = kernel.has_native_warps() ? 0 : is_scheduled ? 1 : group_exchanges(kernel);
  const uint32_t slot_bytes = 2 * 4 * invocations;
  const uint32_t control_bytes =
      is_scheduled || kernel.metadata.gpu.counts_blocks || needs_counters(kernel) ? kControlBytes : 0;
  const uint32_t scheduler_bytes = is_scheduled ? 4 * scheduler::shared_words(invocations) : 0;
  const uint32_t own_bytes = control_bytes + scheduler_bytes + std::min(wanted_slots, 1U) * slot_bytes;
  const uint32_t limit = kernel.target.shared_bytes;
  if (own_bytes > limit) {
    fail(ErrorKind::Unsupported,
         "synchronising its {} threads takes {} bytes of shared memory, and the device has {}",
         kernel.threads, own_bytes, limit);
  }
  const bool fits = program_bytes + own_bytes <= limit && !needs_global_atomics(kernel);
  auto& shared = kernel.shared;
  shared.end = shared.program = fits ? program_bytes : 0;
  const auto take = [&](uint32_t bytes) { return std::exchange(shared.end, shared.end + bytes); };
  if (control_bytes != 0) {
    shared.counters = take(control_bytes);
    shared.block_id = shared.counters + 8;
  }
  shared.scheduler = take(scheduler_bytes);
  shared.exchange_slots = std::min({wanted_slots, kMaxExchangeSlots, (limit - shared.end) / slot_bytes});
  shared.exchange = take(shared.exchange_slots * slot_bytes);
  return fits;
}

Value* translate(llvm::IRBuilderBase& builder, Value* address) {
  Value* page = builder.CreateLShr(builder.CreateSub(address, read_header(builder, &LaunchHeader::window)),
                                   gpu_abi::kPageShift);
  page = builder.CreateBinaryIntrinsic(
      llvm::Intrinsic::umin, page,
      builder.CreateZExt(read_header(builder, &LaunchHeader::window_pages), builder.getInt64Ty()));
  Value* table = read_header(builder, &LaunchHeader::page_table);
  Value* entry = pointer_to(builder, builder.CreateAdd(table, builder.CreateShl(page, 3)), ir::Global);
  return builder.CreateAdd(address, load_invariant(builder, builder.getInt64Ty(), entry));
}

}  // namespace

void place_memory(Kernel& kernel) {
  const KernelMetadata& metadata = kernel.metadata;
  const uint32_t shared_bytes =
      uses_space(kernel, ir::Shared)
          ? llvm::alignTo(std::max(metadata.dynamic_shared_offset + kernel.dynamic_shared_capacity, 1U), 16)
          : 0;
  const uint32_t local_bytes = uses_space(kernel, ir::Local) ? std::max(metadata.local_bytes, 16U) : 0;
  const uint64_t shared_scratch =
      lay_out_shared(kernel, shared_bytes) ? 0 : llvm::alignTo(shared_bytes, kScratchAlignment);
  kernel.private_bytes = local_bytes <= kernel.target.private_bytes ? local_bytes : 0;
  const uint64_t local_scratch = uint64_t{local_bytes - kernel.private_bytes} * metadata.gpu.invocations;
  kernel.metadata.gpu.scratch_bytes = llvm::alignTo(shared_scratch + local_scratch, kScratchAlignment);

  expose_addresses(kernel.function);
  const std::vector<Instruction*> instructions = ir::instructions_of(kernel.function);
  llvm::IRBuilder<> builder(&*kernel.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto times = [&](Value* index, uint64_t bytes) {
    return builder.CreateMul(builder.CreateZExt(index, builder.getInt64Ty()), builder.getInt64(bytes));
  };
  Value* scratch = read_header(builder, &LaunchHeader::scratch);
  scratch = builder.CreateAdd(scratch, times(workgroup_index(builder), metadata.gpu.scratch_bytes));
  std::array<Value*, ir::Parameter + 1> bases = {};
  bases[ir::Constant] = read_header(builder, &LaunchHeader::constants);
  if (shared_scratch != 0) bases[ir::Shared] = scratch;
  if (local_scratch != 0) {
    Value* locals = builder.CreateAdd(scratch, builder.getInt64(shared_scratch));
    bases[ir::Local] = builder.CreateAdd(locals, times(kernel.invocation(builder), local_bytes));
  }

  for (Instruction* access : instructions) {
    if (!is_access(*access)) continue;
    builder.SetInsertPoint(access);
    Value* address = address_of(*access);
    if (Value* base = bases.at(space_of(*access))) {
      address = builder.CreateAdd(base, builder.CreateZExt(address, builder.getInt64Ty()));
    } else if (space_of(*access) == ir::Global && kernel.translates_addresses) {
      address = translate(builder, address);
    } else {
      continue;
    }
    pointer_operand(*access)->set(pointer_to(builder, address, ir::Global));
  }
}

}  // namespace anywarp::gpu
