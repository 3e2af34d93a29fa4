#include "compiler/target/gpu/resolve_addresses.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/passes/memory_layout.h"
#include "compiler/target/gpu/launch_record.h"
#include "compiler/target/gpu/origins.h"

namespace anywarp::gpu {
namespace {

using gpu_abi::LaunchHeader;
using llvm::Instruction;
using llvm::Value;

// No processor or GPU has addresses that start like this.
uint64_t tag_of(unsigned space) { return 0x5A00'0000U | space; }

bool is_tagged(unsigned space) { return space == ir::Shared || space == ir::Local; }

// The generic address of the space's address 0.
Value* base_of(llvm::IRBuilderBase& builder, unsigned space) {
  if (is_tagged(space)) return builder.getInt64(tag_of(space) << 32);
  return space == ir::Constant ? read_header(builder, &LaunchHeader::constants)
                               : read_parameters_address(builder);
}

Value* pointer_from_generic(llvm::IRBuilderBase& builder, Value* address, unsigned space) {
  if (space > ir::Global) {
    if (!is_tagged(space)) address = builder.CreateSub(address, base_of(builder, space));
    address = builder.CreateTrunc(address, builder.getInt32Ty());
  }
  return pointer_to(builder, address, space);
}

Value* generic_from_pointer(llvm::IRBuilderBase& builder, Value* pointer) {
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  if (space <= ir::Global) return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  Value* offset =
      builder.CreateSExt(builder.CreatePtrToInt(pointer, builder.getInt32Ty()), builder.getInt64Ty());
  return builder.CreateAdd(offset, base_of(builder, space));
}

Value* is_in_space(llvm::IRBuilderBase& builder, Value* address, unsigned space) {
  if (is_tagged(space)) {
    return builder.CreateICmpEQ(builder.CreateTrunc(builder.CreateLShr(address, 32), builder.getInt32Ty()),
                                builder.getInt32(tag_of(space)));
  }
  if (space <= ir::Global) {
    // PTX puts the parameter window inside the global one.
    return builder.CreateNot(builder.CreateOr({is_in_space(builder, address, ir::Shared),
                                               is_in_space(builder, address, ir::Constant),
                                               is_in_space(builder, address, ir::Local)}));
  }
  Value* size = read_header(
      builder, space == ir::Constant ? &LaunchHeader::constant_bytes : &LaunchHeader::parameter_bytes);
  Value* offset = builder.CreateSub(address, base_of(builder, space));
  return builder.CreateICmpULT(offset, builder.CreateZExt(size, builder.getInt64Ty()));
}

void lower_variables(Kernel& kernel) {
  llvm::IRBuilder<> builder(&*kernel.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (const auto [index, name] : llvm::enumerate(kernel.metadata.variables)) {
    llvm::GlobalVariable* variable = kernel.function.getParent()->getNamedGlobal(name);
    variable->replaceAllUsesWith(
        pointer_from_generic(builder, read_variable_address(builder, index), variable->getAddressSpace()));
    variable->eraseFromParent();
  }
  llvm::Type* word = builder.getInt32Ty();
  for (const auto [variable, offset] : lay_out_frame(kernel.function).offsets) {
    ir::replace(*variable,
                llvm::ConstantExpr::getIntToPtr(llvm::ConstantInt::get(word, offset), variable->getType()));
  }
}

void redirect(Instruction& access, Value* address, unsigned space) {
  llvm::IRBuilder<> builder(&access);
  pointer_operand(access)->set(pointer_from_generic(builder, address, space));
}

void resolve_access(Instruction& access, unsigned origins) {
  llvm::SmallVector<unsigned, 3> spaces;
  if ((origins & Origins::Shared) != 0) spaces.push_back(ir::Shared);
  if ((origins & Origins::Local) != 0) spaces.push_back(ir::Local);
  if ((origins & Origins::Plain) != 0) spaces.push_back(ir::Global);
  llvm::IRBuilder<> builder(&access);
  Value* address = generic_from_pointer(builder, pointer_operand(access)->get());
  for (const unsigned space : llvm::drop_end(spaces)) {
    Instruction* inside = nullptr;
    Instruction* outside = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(is_in_space(builder, address, space), &access, &inside, &outside);
    builder.SetInsertPoint(&access);
    Instruction* copy = access.clone();
    copy->insertBefore(inside->getIterator());
    redirect(*copy, address, space);
    if (!access.use_empty()) {
      llvm::PHINode* result = builder.CreatePHI(access.getType(), 2);
      access.replaceAllUsesWith(result);
      result->addIncoming(copy, inside->getParent());
      result->addIncoming(&access, outside->getParent());
    }
    access.moveBefore(outside->getIterator());
    builder.SetInsertPoint(&access);
  }
  redirect(access, address, spaces.back());
}

}  // namespace

void expand_pointer_arithmetic(llvm::Function& kernel) {
  for (Instruction* instruction : ir::instructions_of(kernel)) {
    if (!llvm::isa<llvm::GetElementPtrInst>(instruction)) continue;
    llvm::IRBuilder<> builder(instruction);
    Value* offset = llvm::emitGEPOffset(&builder, kernel.getDataLayout(), instruction, true);
    Value* address =
        builder.CreateAdd(builder.CreatePtrToInt(instruction->getOperand(0), offset->getType()), offset);
    ir::replace(*instruction, builder.CreateIntToPtr(address, instruction->getType()));
  }
}

void resolve_addresses(Kernel& kernel) {
  lower_variables(kernel);
  const Origins origins(kernel.function);
  const std::vector<Instruction*> instructions = ir::instructions_of(kernel.function);
  llvm::SmallVector<std::pair<Instruction*, unsigned>> generic_accesses;
  for (Instruction* instruction : instructions) {
    const llvm::Use* pointer = pointer_operand(*instruction);
    if (pointer == nullptr || space_of(*instruction) > ir::Global) continue;
    kernel.metadata.gpu.loads_addresses |= origins.is_untraced(pointer->get());
    if (space_of(*instruction) == ir::Generic)
      generic_accesses.emplace_back(instruction, origins.spaces_of(pointer->get()));
  }
  for (const auto [access, spaces] : generic_accesses) resolve_access(*access, spaces);

  for (Instruction* instruction : instructions) {
    llvm::IRBuilder<> builder(instruction);
    if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(instruction)) {
      ir::replace(*instruction,
                  pointer_from_generic(builder, generic_from_pointer(builder, cast->getOperand(0)),
                                       cast->getDestAddressSpace()));
    } else if (ir::called_intrinsic(*instruction) == ir::Intrinsic::IsInSpace) {
      const unsigned space = llvm::cast<llvm::ConstantInt>(instruction->getOperand(1))->getZExtValue();
      ir::replace(*instruction, is_in_space(builder, instruction->getOperand(0), space));
    }
  }
  expand_pointer_arithmetic(kernel.function);
}

}  // namespace anywarp::gpu
