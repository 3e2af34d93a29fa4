#include "compiler/target/cpu/vector/widen_instruction.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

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

// AVX-512's vrangeps is min or max as PTX has them, but for signalling NaNs, which it can also quieten. Null
// for any other call.
Value* bound_by_range(LaneBuilder& builder, const llvm::IntrinsicInst& call, llvm::ArrayRef<Value*> inputs) {
  const bool is_maximum = call.getIntrinsicID() == llvm::Intrinsic::maximumnum;
  if ((!is_maximum && call.getIntrinsicID() != llvm::Intrinsic::minimumnum) || !call.getType()->isFloatTy() ||
      builder.simd().level != SimdLevel::Avx512 || builder.lanes() < builder.simd().lanes)
    return nullptr;
  constexpr unsigned kMinimum = 4;
  constexpr unsigned kMaximum = 5;
  constexpr unsigned kCurrentRounding = 4;
  const auto range = [&](Value* left, Value* right) {
    return builder.CreateIntrinsic(llvm::Intrinsic::x86_avx512_mask_range_ps_512, {},
                                   {left, right, builder.getInt32(is_maximum ? kMaximum : kMinimum), left,
                                    builder.getInt16(0xFFFF), builder.getInt32(kCurrentRounding)});
  };
  return builder.in_parts(builder.lanes() / builder.simd().lanes, inputs, [&](llvm::ArrayRef<Value*> part) {
    const auto quiet = [&](unsigned side) -> Value* {
      const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(call.getArgOperand(side));
      return constant != nullptr && !constant->isNaN() ? part[side] : range(part[side], part[side]);
    };
    Value* left = quiet(0);
    return range(left, quiet(1));
  });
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
    if (Value* bound = bound_by_range(builder, *call, inputs)) return bound;
    return builder.CreateIntrinsic(type, call->getIntrinsicID(), inputs);
  }
  // One shuffle takes the upper words of two registers, where LLVM would shift and narrow each.
  using namespace llvm::PatternMatch;
  if (Value* wide = nullptr; llvm::isa<llvm::TruncInst>(instruction) && type->isIntOrIntVectorTy(32) &&
                             inputs[0]->getType()->isIntOrIntVectorTy(64) &&
                             match(inputs[0], m_LShr(m_Value(wide), m_SpecificInt(32)))) {
    Value* words =
        builder.CreateBitCast(wide, llvm::FixedVectorType::get(builder.getInt32Ty(), 2 * builder.lanes()));
    return builder.CreateShuffleVector(words, llvm::createStrideMask(1, 2, builder.lanes()));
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
