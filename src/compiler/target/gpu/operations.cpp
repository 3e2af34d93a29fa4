#include "compiler/target/gpu/operations.h"

#include "compiler/ir/editing.h"

namespace anywarp::gpu {
namespace {

constexpr auto kNames = std::to_array<llvm::StringRef>(
    {"gpu.local_index", "gpu.subgroup_index", "gpu.subgroup_lane", "gpu.workgroup_id", "gpu.pushed_word",
     "gpu.widen_half", "gpu.narrow_half", "gpu.clock", "gpu.pause", "gpu.any", "gpu.ballot", "gpu.shuffle",
     "gpu.subgroup_barrier", "gpu.exchange_barrier", "gpu.workgroup_barrier"});
static_assert(kNames.size() == static_cast<size_t>(Operation::WorkgroupBarrier) + 1);

llvm::Type* result_of(llvm::IRBuilderBase& builder, Operation operation) {
  switch (operation) {
    case Operation::WidenHalf: return builder.getFloatTy();
    case Operation::Pause: return builder.getVoidTy();
    case Operation::Any: return builder.getInt1Ty();
    case Operation::Clock:
    case Operation::Ballot: return builder.getInt64Ty();
    default: return operation >= Operation::SubgroupBarrier ? builder.getVoidTy() : builder.getInt32Ty();
  }
}

}  // namespace

llvm::Value* call(llvm::IRBuilderBase& builder, Operation operation, llvm::ArrayRef<llvm::Value*> operands) {
  const auto make = operation < Operation::Clock ? ir::call_pure : ir::call_named;
  return make(builder, kNames.at(static_cast<size_t>(operation)), result_of(builder, operation), operands);
}

std::optional<Operation> called_operation(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const auto* row = call != nullptr ? llvm::find(kNames, call->getCalledOperand()->getName()) : kNames.end();
  if (row == kNames.end()) return std::nullopt;
  return static_cast<Operation>(row - kNames.begin());
}

}  // namespace anywarp::gpu
