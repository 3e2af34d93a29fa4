#include "compiler/target/cpu/lower_environment.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/block_context.h"
#include "support/error.h"

namespace anywarp::cpu {
namespace {

using cpu_abi::BlockContext;
using llvm::Value;

bool is_one(const Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return constant != nullptr && constant->isOne();
}

class EnvironmentLowering {
 public:
  EnvironmentLowering(llvm::Function& function, const Environment& environment,
                      const KernelMetadata& metadata)
      : builder_(function.getContext()), environment_(environment), metadata_(metadata) {}

  void lower(llvm::Instruction& instruction) {
    lower_variable_operands(instruction);
    builder_.SetInsertPoint(&instruction);
    Value* replacement = nullptr;
    if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction)) {
      replacement = lower_cast(*cast);
    } else if (ir::has_effect(instruction, ir::Effect::Pure)) {
      replacement = lower_intrinsic(llvm::cast<llvm::CallInst>(instruction));
    } else if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
      if (fence->getSyncScopeID() == builder_.getContext().getOrInsertSyncScopeID(ir::kBlockScope)) {
        fence->setSyncScopeID(llvm::SyncScope::SingleThread);
      }
    }
    if (replacement == nullptr) return;
    instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
  }

 private:
  Value* field(size_t offset) { return read_field(builder_, environment_.context, offset, 32); }

  Value* base_of(unsigned space) {
    return space == ir::Local ? environment_.local_base
                              : read_space_base(builder_, environment_.context, space);
  }

  Value* to_pointer(Value* host_address, unsigned space) {
    Value* address = host_address;
    if (!holds_host_addresses(space)) {
      address = builder_.CreateTrunc(builder_.CreateSub(host_address, base_of(space)), builder_.getInt32Ty());
    }
    return builder_.CreateIntToPtr(address, builder_.getPtrTy(space));
  }

  void lower_variable_operands(llvm::Instruction& instruction) {
    auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
    for (llvm::Use& operand : instruction.operands()) {
      const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand.get());
      if (variable == nullptr || !variable->isDeclaration()) continue;
      builder_.SetInsertPoint(phi != nullptr ? phi->getIncomingBlock(operand)->getTerminator()
                                             : &instruction);
      const size_t index = llvm::find(metadata_.variables, variable->getName()) - metadata_.variables.begin();
      Value* table = read_field(builder_, environment_.context, offsetof(BlockContext, variables), 64);
      Value* pointer = to_pointer(read_field(builder_, table, index * 8, 64), variable->getAddressSpace());
      if (phi != nullptr) {
        phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), pointer);
      } else {
        operand.set(pointer);
      }
    }
  }

  Value* lower_cast(const llvm::AddrSpaceCastInst& cast) {
    const unsigned from = cast.getSrcAddressSpace();
    Value* address = nullptr;
    if (holds_host_addresses(from)) {
      address = builder_.CreatePtrToInt(cast.getOperand(0), builder_.getInt64Ty());
    } else {
      Value* offset = builder_.CreatePtrToInt(cast.getOperand(0), builder_.getInt32Ty());
      address = builder_.CreateAdd(base_of(from), builder_.CreateSExt(offset, builder_.getInt64Ty()));
    }
    return to_pointer(address, cast.getDestAddressSpace());
  }

  Value* size_of(unsigned space) {
    switch (space) {
      case ir::Shared:
        return builder_.CreateAdd(field(offsetof(BlockContext, dynamic_shared_bytes)),
                                  builder_.getInt32(metadata_.dynamic_shared_offset));
      case ir::Local: return environment_.local_bytes;
      case ir::Constant: return field(offsetof(BlockContext, constant_bytes));
      default: return field(offsetof(BlockContext, parameter_bytes));
    }
  }

  Value* is_in_space(Value* address, unsigned space) {
    if (holds_host_addresses(space)) {
      // PTX puts the parameter window inside the global one.
      return builder_.CreateNot(
          builder_.CreateOr({is_in_space(address, ir::Shared), is_in_space(address, ir::Constant),
                             is_in_space(address, ir::Local)}));
    }
    return builder_.CreateICmpULT(builder_.CreateSub(address, base_of(space)),
                                  builder_.CreateZExt(size_of(space), builder_.getInt64Ty()));
  }

  Value* lower_intrinsic(const llvm::CallInst& call) {
    const auto constant = [&](unsigned index) {
      return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
    };
    switch (const ir::Intrinsic intrinsic = *ir::called_intrinsic(call)) {
      case ir::Intrinsic::ThreadId: return environment_.thread_id.at(constant(0));
      case ir::Intrinsic::BlockSize: return environment_.block_size.at(constant(0));
      case ir::Intrinsic::BlockId:
        return constant(0) == 0 ? environment_.block_x
                                : field(offsetof(BlockContext, block_id) + constant(0) * 4);
      case ir::Intrinsic::GridSize: return field(offsetof(BlockContext, grid_size) + constant(0) * 4);
      case ir::Intrinsic::LinearThreadId: return environment_.linear_id;
      case ir::Intrinsic::DynamicSharedBytes: return field(offsetof(BlockContext, dynamic_shared_bytes));
      case ir::Intrinsic::SharedBytes: return size_of(ir::Shared);
      case ir::Intrinsic::GridId:
        return read_field(builder_, environment_.context, offsetof(BlockContext, grid_id), 64);
      case ir::Intrinsic::ProcessorId: return field(offsetof(BlockContext, worker_index));
      case ir::Intrinsic::ProcessorCount: return field(offsetof(BlockContext, worker_count));
      case ir::Intrinsic::GridWorkspace:
        return read_field(builder_, environment_.context, offsetof(BlockContext, grid_workspace), 64);
      case ir::Intrinsic::ProbeWords:
        return read_field(builder_, environment_.context, offsetof(BlockContext, probe_words), 64);
      case ir::Intrinsic::IsInSpace: return is_in_space(call.getArgOperand(0), constant(1));
      default: fail(ErrorKind::Internal, "the CPU target cannot lower {}", ir::info(intrinsic).name);
    }
  }

  llvm::IRBuilder<> builder_;
  const Environment& environment_;
  const KernelMetadata& metadata_;
};

}  // namespace

std::array<Value*, 3> read_block_size(llvm::IRBuilderBase& builder, Value* context,
                                      const CompileOptions& options) {
  std::array<Value*, 3> size = {};
  for (size_t dimension = 0; dimension < 3; ++dimension) {
    size[dimension] =
        options.block[dimension] != 0
            ? builder.getInt32(options.block[dimension])
            : read_field(builder, context, offsetof(BlockContext, block_size) + dimension * 4, 32);
  }
  return size;
}

std::array<Value*, 3> split_linear_id(llvm::IRBuilderBase& builder, Value* linear_id,
                                      const std::array<Value*, 3>& block_size) {
  Value* zero = builder.getInt32(0);
  if (is_one(block_size[1]) && is_one(block_size[2])) return {linear_id, zero, zero};
  Value* x = builder.CreateURem(linear_id, block_size[0]);
  Value* row = builder.CreateUDiv(linear_id, block_size[0]);
  if (is_one(block_size[2])) return {x, row, zero};
  return {x, builder.CreateURem(row, block_size[1]), builder.CreateUDiv(row, block_size[1])};
}

void lower_environment(llvm::Function& function, const Environment& environment,
                       const KernelMetadata& metadata) {
  EnvironmentLowering lowering(function, environment, metadata);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    lowering.lower(instruction);
  }
}

}  // namespace anywarp::cpu
