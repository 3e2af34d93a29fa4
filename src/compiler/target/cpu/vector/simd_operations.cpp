#include "compiler/target/cpu/vector/simd_operations.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/devlib/rounding_mode.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/vector/exp2.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;
using Vectors = llvm::ArrayRef<Value*>;

constexpr uint16_t kHalfNan = 0x7FFF;

bool anywhere(const SimdUnit& /*simd*/, unsigned /*lanes*/) { return true; }
bool on_x86(const SimdUnit& simd, unsigned lanes) { return simd.is_x86 && lanes >= 4; }
bool on_avx512(const SimdUnit& simd, unsigned lanes) {
  return simd.level == SimdLevel::Avx512 && lanes >= simd.lanes;
}

llvm::Type* pairs_of(const LaneBuilder& builder, llvm::Type* element) {
  return llvm::FixedVectorType::get(element, 2 * builder.lanes());
}

// vpdpbusd multiplies unsigned bytes by signed ones. Other bytes are moved by 128, and a second product
// corrects that.
Value* add_byte_products_directly(LaneBuilder& builder, Vectors x, bool left_signed, bool right_signed) {
  return builder.in_parts(builder.lanes() / builder.simd().lanes, x, [&](Vectors part) {
    llvm::Type* words = part[0]->getType();
    llvm::Type* bytes = llvm::FixedVectorType::get(builder.getInt8Ty(), 4 * builder.simd().lanes);
    const auto dot = [&](Value* sum, Value* unsigned_bytes, Value* signed_bytes) {
      return builder.CreateIntrinsic(
          llvm::Intrinsic::x86_avx512_vpdpbusd_512, {},
          {sum, builder.CreateBitCast(unsigned_bytes, bytes), builder.CreateBitCast(signed_bytes, bytes)});
    };
    if (left_signed != right_signed)
      return static_cast<Value*>(dot(part[2], part[left_signed ? 1 : 0], part[left_signed ? 0 : 1]));
    Value* zero = llvm::Constant::getNullValue(words);
    Value* top_bits = llvm::ConstantInt::get(words, 0x80808080);
    Value* moved = builder.CreateXor(part[0], top_bits);
    return left_signed ? builder.CreateSub(dot(part[2], moved, part[1]), dot(zero, top_bits, part[1]))
                       : builder.CreateSub(dot(part[2], part[1], moved), dot(zero, part[1], top_bits));
  });
}

// pmaddwd, on the even bytes and then on the odd ones.
template <bool kLeftSigned, bool kRightSigned>
Value* add_byte_products(LaneBuilder& builder, Vectors x) {
  if (builder.simd().has_byte_products && builder.lanes() >= builder.simd().lanes)
    return add_byte_products_directly(builder, x, kLeftSigned, kRightSigned);
  const auto bytes = [&](Value* words, bool is_signed, bool odd) {
    Value* pairs = builder.CreateBitCast(words, pairs_of(builder, builder.getInt16Ty()));
    if (!odd) pairs = builder.CreateShl(pairs, 8);
    return is_signed ? builder.CreateAShr(pairs, 8) : builder.CreateLShr(pairs, 8);
  };
  const unsigned width = std::min(builder.lanes(), builder.simd().lanes);
  const llvm::Intrinsic::ID multiply = width == 16  ? llvm::Intrinsic::x86_avx512_pmaddw_d_512
                                       : width == 8 ? llvm::Intrinsic::x86_avx2_pmadd_wd
                                                    : llvm::Intrinsic::x86_sse2_pmadd_wd;
  const std::array operands = {x[2], bytes(x[0], kLeftSigned, false), bytes(x[1], kRightSigned, false),
                               bytes(x[0], kLeftSigned, true), bytes(x[1], kRightSigned, true)};
  return builder.in_parts(builder.lanes() / width, operands, [&](Vectors part) {
    Value* sum = builder.CreateAdd(part[0], builder.CreateIntrinsic(multiply, {}, part.slice(1, 2)));
    return builder.CreateAdd(sum, builder.CreateIntrinsic(multiply, {}, part.slice(3, 2)));
  });
}

// AVX-512 instructions can name their rounding mode.
Value* round_floats(LaneBuilder& builder, llvm::Intrinsic::ID operation, Vectors x, RoundingMode mode) {
  constexpr unsigned kNoExceptions = 8;
  if (mode == RoundingMode::Odd) {
    Value* down = round_floats(builder, operation, x, RoundingMode::Down);
    Value* up = round_floats(builder, operation, x, RoundingMode::Up);
    Value* bits = builder.CreateBitCast(down, down->getType()->getWithNewType(builder.getInt32Ty()));
    return builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(bits, 1)), up, down);
  }
  const unsigned code = mode == RoundingMode::Down         ? 1
                        : mode == RoundingMode::Up         ? 2
                        : mode == RoundingMode::TowardZero ? 3
                                                           : 0;
  const unsigned elements = llvm::cast<llvm::FixedVectorType>(x[0]->getType())->getNumElements();
  return builder.in_parts(elements / builder.simd().lanes, x, [&](Vectors part) {
    LaneBuilder::Values operands(part);
    operands.push_back(builder.getInt32(code | kNoExceptions));
    return builder.CreateIntrinsic(operation, {}, operands);
  });
}

template <llvm::Intrinsic::ID kOperation>
Value* with_rounding_mode(LaneBuilder& builder, Vectors x) {
  const uint64_t mode = llvm::cast<llvm::Constant>(x.back())->getUniqueInteger().getZExtValue();
  return round_floats(builder, kOperation, x.drop_back(), static_cast<RoundingMode>(mode));
}

Value* fma_to_odd(LaneBuilder& builder, Vectors x) {
  return round_floats(builder, llvm::Intrinsic::x86_avx512_vfmadd_ps_512, x, RoundingMode::Odd);
}

// Pairs of halves stay in memory order, which saves taking them apart.
Value* narrow_pairs(LaneBuilder& builder, Value* floats) {
  llvm::Type* shorts = pairs_of(builder, builder.getInt16Ty());
  Value* bits =
      builder.CreateBitCast(builder.CreateFPTrunc(floats, pairs_of(builder, builder.getHalfTy())), shorts);
  Value* is_nan =
      builder.CreateICmpUGT(builder.CreateAnd(bits, kHalfNan), llvm::ConstantInt::get(shorts, 0x7C00));
  return builder.CreateBitCast(builder.CreateSelect(is_nan, llvm::ConstantInt::get(shorts, kHalfNan), bits),
                               builder.widen(builder.getInt32Ty()));
}

LaneBuilder::Values widen_pairs(LaneBuilder& builder, Vectors x) {
  using namespace llvm::PatternMatch;
  LaneBuilder::Values floats;
  for (Value* words : x) {
    // Arithmetic treats all NaNs alike, so it need not wait for narrow_pairs to choose one.
    Value* bits = nullptr;
    const auto is_nan = m_SpecificICmp(llvm::CmpInst::ICMP_UGT, m_And(m_Value(bits), m_SpecificInt(kHalfNan)),
                                       m_SpecificInt(0x7C00));
    if (match(words, m_BitCast(m_Select(is_nan, m_SpecificInt(kHalfNan), m_Deferred(bits))))) words = bits;
    floats.push_back(builder.CreateFPExt(builder.CreateBitCast(words, pairs_of(builder, builder.getHalfTy())),
                                         pairs_of(builder, builder.getFloatTy())));
  }
  return floats;
}

Value* make_pairs(LaneBuilder& builder, Vectors x) {
  return narrow_pairs(
      builder, builder.CreateShuffleVector(x[0], x[1], llvm::createInterleaveMask(builder.lanes(), 2)));
}

template <Instruction::BinaryOps kOperation>
Value* combine_pairs(LaneBuilder& builder, Vectors x) {
  const LaneBuilder::Values floats = widen_pairs(builder, x);
  return narrow_pairs(builder, builder.CreateBinOp(kOperation, floats[0], floats[1]));
}

Value* fma_pairs(LaneBuilder& builder, Vectors x) {
  return narrow_pairs(builder, fma_to_odd(builder, widen_pairs(builder, x)));
}

constexpr auto kOperations = std::to_array<SimdOperation>({
    {"dp4a_uu", on_x86, add_byte_products<false, false>},
    {"dp4a_us", on_x86, add_byte_products<false, true>},
    {"dp4a_su", on_x86, add_byte_products<true, false>},
    {"dp4a_ss", on_x86, add_byte_products<true, true>},
    {"add_f32", on_avx512, with_rounding_mode<llvm::Intrinsic::x86_avx512_add_ps_512>},
    {"mul_f32", on_avx512, with_rounding_mode<llvm::Intrinsic::x86_avx512_mul_ps_512>},
    {"div_f32", on_avx512, with_rounding_mode<llvm::Intrinsic::x86_avx512_div_ps_512>},
    {"fma_f32", on_avx512, with_rounding_mode<llvm::Intrinsic::x86_avx512_vfmadd_ps_512>},
    {"fma_of_halves", on_avx512, fma_to_odd},
    {"ex2_approx_f32", on_avx512, exp2_by_scaling},
    {"pair_f16x2", anywhere, make_pairs, true},
    {"add_f16x2", anywhere, combine_pairs<Instruction::FAdd>, true},
    {"sub_f16x2", anywhere, combine_pairs<Instruction::FSub>, true},
    {"mul_f16x2", anywhere, combine_pairs<Instruction::FMul>, true},
    {"fma_f16x2", on_avx512, fma_pairs, true},
});

}  // namespace

const SimdOperation* find_simd_operation(const llvm::Function& function) {
  const auto* row = std::ranges::find(kOperations, ir::operation_name(function), &SimdOperation::name);
  return row != kOperations.end() ? row : nullptr;
}

}  // namespace anywarp::cpu
