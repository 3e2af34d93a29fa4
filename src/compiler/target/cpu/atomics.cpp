#include "compiler/target/cpu/atomics.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"

namespace anywarp::cpu {
namespace {

using llvm::Value;

// PTX's atom.add.f32 flushes subnormal inputs and results in global memory, but not in shared memory.
bool flushes_subnormals(const llvm::Instruction& atomic) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic);
  return update != nullptr && update->getOperation() == llvm::AtomicRMWInst::FAdd &&
         update->getType()->isFloatTy() && space_of(atomic) == ir::Global;
}

Value* flush(llvm::IRBuilderBase& builder, Value* value) {
  Value* bits = builder.CreateBitCast(value, builder.getInt32Ty());
  Value* is_tiny = builder.CreateIsNull(builder.CreateAnd(bits, 0x7f800000));
  return builder.CreateBitCast(builder.CreateSelect(is_tiny, builder.CreateAnd(bits, 0x80000000), bits),
                               value->getType());
}

llvm::AtomicOrdering ordering_of(const llvm::Instruction& atomic) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic)) return update->getOrdering();
  return llvm::cast<llvm::AtomicCmpXchgInst>(atomic).getMergedOrdering();
}

Value* compare_exchange(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, Value* pointer,
                        Value* expected, Value* desired) {
  const llvm::AtomicOrdering ordering = ordering_of(atomic);
  return builder.CreateAtomicCmpXchg(pointer, expected, desired, {}, ordering,
                                     llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering));
}

}  // namespace

Value* updated_value(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, Value* old,
                     llvm::ArrayRef<Value*> operands) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic);
  if (update == nullptr)
    return builder.CreateSelect(builder.CreateICmpEQ(old, operands[0]), operands[1], old);
  if (flushes_subnormals(atomic)) {
    return flush(builder, builder.CreateFAdd(flush(builder, old), flush(builder, operands[0])));
  }
  return llvm::buildAtomicRMWValue(update->getOperation(), builder, old, operands[0]);
}

Value* emit_update(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, Value* pointer,
                   llvm::function_ref<Value*(Value*)> update) {
  llvm::Type* type = atomic.getOperand(1)->getType();
  if (is_private_to_worker(space_of(atomic))) {
    Value* old = builder.CreateLoad(type, pointer);
    builder.CreateStore(update(old), pointer);
    return old;
  }

  llvm::Type* bits_type = builder.getIntNTy(type->getPrimitiveSizeInBits());
  llvm::LoadInst* first_seen = builder.CreateLoad(bits_type, pointer);
  first_seen->setAtomic(llvm::AtomicOrdering::Monotonic);
  llvm::BasicBlock* before = builder.GetInsertBlock();
  auto* attempt = llvm::BasicBlock::Create(builder.getContext(), "attempt", before->getParent());
  auto* done = llvm::BasicBlock::Create(builder.getContext(), "updated", before->getParent());
  builder.CreateBr(attempt);

  builder.SetInsertPoint(attempt);
  llvm::PHINode* seen = builder.CreatePHI(bits_type, 2);
  seen->addIncoming(first_seen, before);
  Value* old = builder.CreateBitCast(seen, type);
  Value* desired = builder.CreateBitCast(update(old), bits_type);
  Value* outcome = compare_exchange(builder, atomic, pointer, seen, desired);
  seen->addIncoming(builder.CreateExtractValue(outcome, 0), builder.GetInsertBlock());
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, attempt);
  builder.SetInsertPoint(done);
  return old;
}

bool needs_loop(const llvm::Instruction& atomic) { return flushes_subnormals(atomic); }

Value* emit_atomic(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, Value* pointer,
                   llvm::ArrayRef<Value*> operands) {
  if (is_private_to_worker(space_of(atomic)) || flushes_subnormals(atomic)) {
    return emit_update(builder, atomic, pointer,
                       [&](Value* old) { return updated_value(builder, atomic, old, operands); });
  }
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic)) {
    return builder.CreateAtomicRMW(update->getOperation(), pointer, operands[0], {}, update->getOrdering());
  }
  return builder.CreateExtractValue(compare_exchange(builder, atomic, pointer, operands[0], operands[1]), 0);
}

Value* atomic_result(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, Value* old,
                     Value* first_operand) {
  if (llvm::isa<llvm::AtomicRMWInst>(atomic)) return old;
  Value* succeeded = builder.CreateICmpEQ(old, first_operand);
  Value* pair = llvm::PoisonValue::get(llvm::StructType::get(old->getType(), succeeded->getType()));
  return builder.CreateInsertValue(builder.CreateInsertValue(pair, old, 0), succeeded, 1);
}

}  // namespace anywarp::cpu
