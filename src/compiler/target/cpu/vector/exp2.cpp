#include "compiler/target/cpu/vector/exp2.h"

#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/devlib/exp2_coefficients.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"

namespace anywarp::cpu {
namespace {

using llvm::Value;

// The value from before .ftz; null if this is no result of that.
Value* unflushed(Value* flushed) {
  using namespace llvm::PatternMatch;
  Value* value = nullptr;
  llvm::CmpPredicate predicate;
  const auto is_tiny = m_FCmp(predicate, m_FAbs(m_Value(value)), m_SpecificFP(0x1p-126));
  const bool matches =
      match(flushed,
            m_BitCast(m_c_And(m_Select(is_tiny, m_SignMask(), m_AllOnes()), m_BitCast(m_Deferred(value)))));
  return matches && predicate == llvm::CmpInst::FCMP_OLT ? value : nullptr;
}

// The result is 1 for every subnormal, flushed or not.
Value* exponent_in(Value* operand) {
  Value* original = unflushed(operand);
  return original != nullptr ? original : operand;
}

Value* power_of(llvm::IRBuilderBase& builder, Value* fraction) {
  Value* power = nullptr;
  for (const float coefficient : llvm::reverse(kExp2Coefficients)) {
    Value* term = llvm::ConstantFP::get(fraction->getType(), coefficient);
    power = power != nullptr ? builder.CreateFMA(power, fraction, term) : term;
  }
  return power;
}

Value* flushed_exp2(llvm::IRBuilderBase& builder, Value* x) {
  constexpr unsigned kMantissaBits = 23;
  const auto number = [&](double value) { return llvm::ConstantFP::get(x->getType(), value); };
  const auto bits_of = [&](Value* value) { return builder.CreateBitCast(value, builder.getInt32Ty()); };
  // Adding this leaves the nearest integer in the low bits.
  Value* bias = number(0x1.8p23);
  Value* bounded = builder.CreateSelect(builder.CreateFCmpOGT(x, number(128)), number(128), x);
  Value* biased = builder.CreateFAdd(bounded, bias);
  Value* power = power_of(builder, builder.CreateFSub(bounded, builder.CreateFSub(biased, bias)));
  Value* scaled = builder.CreateAdd(bits_of(power), builder.CreateShl(bits_of(biased), kMantissaBits));
  // A NaN passes through the sum, which quietens it.
  Value* otherwise = builder.CreateSelect(builder.CreateFCmpOLT(biased, number(0x1p24)), number(0), biased);
  return builder.CreateSelect(builder.CreateFCmpOGE(x, number(-126)),
                              builder.CreateBitCast(scaled, x->getType()), otherwise);
}

}  // namespace

// vreduceps and vscalefps need no clamp, even for infinities.
Value* exp2_by_scaling(LaneBuilder& builder, llvm::ArrayRef<Value*> vectors) {
  constexpr unsigned kToNearestQuietly = 8;
  constexpr unsigned kCurrentRounding = 4;
  const auto call = [&](llvm::Intrinsic::ID operation, Value* left, Value* right) {
    return builder.CreateIntrinsic(
        operation, {}, {left, right, left, builder.getInt16(0xFFFF), builder.getInt32(kCurrentRounding)});
  };
  return builder.in_parts(
      builder.lanes() / builder.simd().lanes, exponent_in(vectors[0]), [&](llvm::ArrayRef<Value*> x) {
        Value* power = power_of(builder, call(llvm::Intrinsic::x86_avx512_mask_reduce_ps_512, x[0],
                                              builder.getInt32(kToNearestQuietly)));
        return call(llvm::Intrinsic::x86_avx512_mask_scalef_ps_512, power,
                    builder.CreateUnaryIntrinsic(llvm::Intrinsic::roundeven, x[0]));
      });
}

void simplify_flushed_exp2(llvm::Function& kernel) {
  for (llvm::Instruction* result : ir::instructions_of(kernel)) {
    const auto* call = llvm::dyn_cast_or_null<llvm::CallInst>(unflushed(result));
    if (call == nullptr || ir::called_operation(*call) != "ex2_approx_f32") continue;
    llvm::IRBuilder<> builder(result);
    ir::replace(*result, flushed_exp2(builder, exponent_in(call->getArgOperand(0))));
  }
}

}  // namespace anywarp::cpu
