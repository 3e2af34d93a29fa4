#include "compiler/target/cpu/accesses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/thread_ir.h"

namespace anywarp::cpu {
namespace {

constexpr unsigned kDisplacementBits = 24;

unsigned pointer_index(const llvm::Instruction& access) { return llvm::isa<llvm::StoreInst>(access) ? 1 : 0; }

}  // namespace

bool is_read_modify_write(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction);
}

bool is_access(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) || is_read_modify_write(instruction);
}

llvm::Use* pointer_operand(llvm::Instruction& instruction) {
  return is_access(instruction) ? &instruction.getOperandUse(pointer_index(instruction)) : nullptr;
}

unsigned space_of(const llvm::Instruction& access) {
  return access.getOperand(pointer_index(access))->getType()->getPointerAddressSpace();
}

bool holds_host_addresses(unsigned space) { return space == ir::Generic || space == ir::Global; }

bool is_private_to_worker(unsigned space) { return space == ir::Shared || space == ir::Local; }

void expose_addresses(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    llvm::Use* pointer = pointer_operand(instruction);
    if (pointer == nullptr) continue;
    llvm::IRBuilder<> builder(&instruction);
    llvm::Type* type = function.getDataLayout().getIntPtrType(pointer->get()->getType());
    const auto* cast = llvm::dyn_cast<llvm::IntToPtrInst>(pointer->get());
    llvm::Value* address = cast != nullptr ? builder.CreateZExtOrTrunc(cast->getOperand(0), type)
                                           : builder.CreatePtrToInt(pointer->get(), type);
    pointer->set(builder.Insert(new llvm::IntToPtrInst(address, pointer->get()->getType())));
  }
}

bool is_exposed_pointer(llvm::Instruction& instruction) {
  return instruction.hasOneUse() && pointer_operand(*instruction.user_back()) == &*instruction.use_begin();
}

llvm::Value* address_of(const llvm::Instruction& access) {
  return llvm::cast<llvm::IntToPtrInst>(access.getOperand(pointer_index(access)))->getOperand(0);
}

DisplacedValue split_displacement(llvm::Value* address) {
  using namespace llvm::PatternMatch;
  DisplacedValue result = {address, 0};
  llvm::Value* rest = nullptr;
  const llvm::APInt* constant = nullptr;
  while (match(result.root, m_AddLike(m_Value(rest), m_APInt(constant))) &&
         constant->isSignedIntN(kDisplacementBits)) {
    result = {rest, result.displacement + constant->getSExtValue()};
  }
  return result;
}

llvm::Value* host_pointer(llvm::IRBuilderBase& builder, llvm::Value* base, llvm::Value* address,
                          int64_t displacement) {
  llvm::Value* pointer = builder.CreateIntToPtr(base != nullptr ? base : address, builder.getPtrTy());
  if (base != nullptr) {
    pointer = builder.CreatePtrAdd(pointer, builder.CreateSExt(address, builder.getInt64Ty()));
  }
  return displacement == 0 ? pointer : builder.CreatePtrAdd(pointer, builder.getInt64(displacement));
}

}  // namespace anywarp::cpu
