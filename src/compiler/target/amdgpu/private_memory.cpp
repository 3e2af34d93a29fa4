#include "compiler/target/amdgpu/private_memory.h"

#include <llvm/IR/Module.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"

namespace anywarp::amd {
namespace {

using llvm::Instruction;
using llvm::Value;

// Each access at a varying index costs an instruction or two for every word.
constexpr uint32_t kMostBytesInRegisters = 32;

unsigned bits_of(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSizeInBits(accessed_type(access));
}

bool suits_registers(const Instruction* access) {
  return !access->isAtomic() && bits_of(*access) <= 64 &&
         accessed_type(*access)->getPrimitiveSizeInBits() == bits_of(*access);
}

void access_vector(Instruction& access, llvm::AllocaInst& frame) {
  llvm::IRBuilder<> builder(&access);
  const unsigned bits = bits_of(access);
  llvm::Type* word = builder.getIntNTy(std::max(bits, 32U));
  const unsigned count = frame.getAllocatedType()->getPrimitiveSizeInBits() / word->getIntegerBitWidth();
  Value* words = builder.CreateBitCast(builder.CreateLoad(frame.getAllocatedType(), &frame),
                                       llvm::FixedVectorType::get(word, count));
  Value* index = builder.CreateAnd(builder.CreateLShr(address_of(access), bits == 64 ? 3 : 2), count - 1);
  Value* shift = bits < 32 ? builder.CreateShl(builder.CreateAnd(address_of(access), 3), 3)
                           : llvm::ConstantInt::get(word, 0);
  Value* old = builder.CreateExtractElement(words, index);
  if (llvm::isa<llvm::LoadInst>(access)) {
    Value* part = builder.CreateTrunc(builder.CreateLShr(old, shift), builder.getIntNTy(bits));
    return ir::replace(access, builder.CreateBitCast(part, access.getType()));
  }
  Value* part =
      builder.CreateZExt(builder.CreateBitCast(access.getOperand(0), builder.getIntNTy(bits)), word);
  Value* field =
      builder.CreateShl(llvm::ConstantInt::get(word, llvm::maskTrailingOnes<uint64_t>(bits)), shift);
  Value* rest = builder.CreateAnd(old, builder.CreateNot(field));
  words = builder.CreateInsertElement(words, builder.CreateOr(rest, builder.CreateShl(part, shift)), index);
  builder.CreateStore(builder.CreateBitCast(words, frame.getAllocatedType()), &frame);
  access.eraseFromParent();
}

}  // namespace

void place_private_memory(llvm::Function& entry, uint32_t bytes) {
  std::vector<Instruction*> accesses = ir::instructions_of(entry);
  llvm::erase_if(accesses, [](const Instruction* access) {
    return !is_access(*access) || space_of(*access) != ir::Local;
  });
  if (accesses.empty()) return;
  const bool is_vector = bytes <= kMostBytesInRegisters && llvm::all_of(accesses, suits_registers);
  llvm::IRBuilder<> builder(&entry.getEntryBlock().front());
  llvm::AllocaInst* frame =
      is_vector ? builder.CreateAlloca(llvm::FixedVectorType::get(builder.getInt32Ty(), bytes / 4))
                : builder.CreateAlloca(llvm::ArrayType::get(builder.getInt32Ty(), bytes / 4));
  frame->setAlignment(std::max(frame->getAlign(), llvm::Align(16)));
  if (is_vector) builder.CreateStore(llvm::Constant::getNullValue(frame->getAllocatedType()), frame);
  for (Instruction* access : accesses) {
    if (is_vector) {
      access_vector(*access, *frame);
    } else {
      builder.SetInsertPoint(access);
      pointer_operand(*access)->set(builder.CreatePtrAdd(frame, address_of(*access)));
    }
  }
}

}  // namespace anywarp::amd
