#include "compiler/target/cpu/vector/widen_instruction.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace anywarp::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

bool is_signed_division(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::SDiv || instruction.getOpcode() == Instruction::SRem;
}

bool may_trap(const Instruction& instruction) {
  if (!instruction.isIntDivRem()) return false;
  const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  return divisor == nullptr || divisor->isZero() || divisor->isMinusOne();
}

Value* divide_safely(LaneBuilder& builder, const Instruction& division, Value* dividend, Value* divisor) {
  llvm::Type* type = divisor->getType();
  dividend = builder.CreateFreeze(dividend);
  divisor = builder.CreateFreeze(divisor);
  Value* traps = builder.CreateIsNull(divisor);
  if (is_signed_division(division)) {
    Value* lowest = llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits()));
    traps = builder.CreateOr(traps, builder.CreateAnd(builder.CreateICmpEQ(dividend, lowest),
                                                      builder.CreateIsNull(builder.CreateNot(divisor))));
  }
  return builder.CreateBinOp(llvm::cast<llvm::BinaryOperator>(division).getOpcode(), dividend,
                             builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
}

// SIMD units cannot divide integers, but the quotient of two 32-bit values truncates exactly from a double.
Value* divide_as_doubles(LaneBuilder& builder, const Instruction& division, Value* dividend, Value* divisor) {
  const bool is_signed = is_signed_division(division);
  const auto to_double = [&](Value* value) {
    return builder.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                              builder.widen(builder.getDoubleTy()));
  };
  Value* ratio = builder.CreateFDiv(to_double(dividend), to_double(divisor));
  Value* quotient =
      builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, ratio, dividend->getType());
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv) return quotient;
  return builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
}

}  // namespace

bool can_widen(const Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    return llvm::isTriviallyScalarizable(call->getIntrinsicID(), nullptr);
  }
  if (llvm::isa<llvm::SelectInst, llvm::FreezeInst>(instruction)) return !instruction.getType()->isStructTy();
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst,
                   llvm::GetElementPtrInst, llvm::ExtractValueInst, llvm::InsertValueInst>(instruction) &&
         !instruction.getType()->isArrayTy();
}

bool keeps_scalar_input(const Instruction& instruction, unsigned input, bool is_uniform) {
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    return llvm::isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), input, nullptr);
  }
  return is_uniform && llvm::isa<llvm::SelectInst>(instruction) && input == 0;
}

Instruction* copy_instruction(LaneBuilder& builder, const Instruction& instruction,
                              llvm::ArrayRef<Value*> inputs) {
  Instruction* copy = instruction.clone();
  for (const auto [index, input] : llvm::enumerate(inputs)) copy->setOperand(index, input);
  return builder.Insert(copy);
}

Value* repeat_for_one_lane(LaneBuilder& builder, const Instruction& instruction,
                           llvm::ArrayRef<Value*> inputs) {
  if (may_trap(instruction)) return divide_safely(builder, instruction, inputs[0], inputs[1]);
  Instruction* copy = copy_instruction(builder, instruction, inputs);
  copy->dropUBImplyingAttrsAndMetadata();
  return copy;
}

Value* widen_instruction(LaneBuilder& builder, const Instruction& instruction,
                         llvm::ArrayRef<Value*> inputs) {
  llvm::Type* type = builder.widen(instruction.getType());
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    return builder.CreateIntrinsic(type, call->getIntrinsicID(), inputs);
  }
  if (may_trap(instruction)) {
    return type->getScalarSizeInBits() <= 32 ? divide_as_doubles(builder, instruction, inputs[0], inputs[1])
                                             : divide_safely(builder, instruction, inputs[0], inputs[1]);
  }
  Instruction* copy = copy_instruction(builder, instruction, inputs);
  copy->mutateType(type);
  copy->dropUnknownNonDebugMetadata();
  return copy;
}

}  // namespace anywarp::cpu
