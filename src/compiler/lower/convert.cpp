// cvt.

#include <cmath>

#include "compiler/lower/float_formats.h"

namespace anywarp::lower {
namespace {

namespace llvm_op = llvm::Intrinsic;

// Clamps an integer of type `from` to the range of `to`, and keeps its width.
Value* saturate(Emitter& e, Value* value, Type from, Type to) {
  const auto magnitude_bits = [](Type type) { return bits_of(type) - (is_signed(type) ? 1 : 0); };
  if (is_signed(from) && (!is_signed(to) || bits_of(to) < bits_of(from))) {
    const uint64_t lowest = is_signed(to) ? UINT64_MAX << magnitude_bits(to) : 0;
    value = e.CreateBinaryIntrinsic(llvm_op::smax, value, e.constant_like(value, lowest));
  }
  if (magnitude_bits(to) >= magnitude_bits(from)) return value;
  Value* highest = e.constant_like(value, ~(UINT64_MAX << magnitude_bits(to)));
  return e.CreateBinaryIntrinsic(is_signed(from) ? llvm_op::smin : llvm_op::umin, value, highest);
}

// In cvt, .ftz applies to f32 alone.
Value* flush_if_f32(Emitter& e, Value* value, Type type) {
  return type == Type::F32 ? apply_ftz(e, value, type) : value;
}

Value* read_source(Emitter& e, size_t operand) {
  return widen(e, flush_if_f32(e, e.read(operand), e.type(1)), e.type(1));
}

Value* round_to_integral(Emitter& e, Value* value) {
  if (e.has(Modifier::Rni)) return e.CreateUnaryIntrinsic(llvm_op::roundeven, value);
  if (e.has(Modifier::Rzi)) return e.CreateUnaryIntrinsic(llvm_op::trunc, value);
  if (e.has(Modifier::Rmi)) return e.CreateUnaryIntrinsic(llvm_op::floor, value);
  return e.has(Modifier::Rpi) ? e.CreateUnaryIntrinsic(llvm_op::ceil, value) : value;
}

// Passes a NaN through.
Value* clamp(Emitter& e, Value* value, double low, double high) {
  value = e.CreateSelect(e.CreateFCmpOLT(value, float_like(value, low)), float_like(value, low), value);
  return e.CreateSelect(e.CreateFCmpOGT(value, float_like(value, high)), float_like(value, high), value);
}

double largest_finite(Type type) {
  if (type == Type::F16) return 65504;
  return type == Type::BF16 ? 0x1.FEp127 : 0x1.FFCp127;
}

Value* round_to_tf32_away(Emitter& e, Value* value) {
  // With its lowest bit set, no value is a tie.
  Value* bits = e.CreateOr(e.CreateBitCast(value, e.getInt32Ty()), 1);
  Value* is_finite = e.CreateFCmpONE(e.CreateUnaryIntrinsic(llvm_op::fabs, value),
                                     llvm::ConstantFP::getInfinity(value->getType()));
  value = e.CreateSelect(is_finite, e.CreateBitCast(bits, e.getFloatTy()), value);
  return narrow(e, value, Type::TF32, RoundingMode::Nearest);
}

Value* to_format(Emitter& e, Value* value, Type type) {
  value = apply_range(e, value);
  if (e.has(Modifier::SatFinite)) value = clamp(e, value, -largest_finite(type), largest_finite(type));
  if (e.has(Modifier::Rna)) return round_to_tf32_away(e, value);
  return flush_if_f32(e, narrow(e, value, type, rounding_of(e)), type);
}

int precision_of(const llvm::Type* type) { return type->getFPMantissaWidth(); }

// Truncates, and saturates. LLVM's saturating conversions would do, but x86 does them one lane at a time.
Value* to_integer(Emitter& e, Value* value, Type type) {
  const int magnitude_bits = bits_of(type) - (is_signed(type) ? 1 : 0);
  const double limit = std::ldexp(1, magnitude_bits);
  const double highest_below_limit = limit - std::ldexp(limit, -precision_of(value->getType()));
  Value* lowest = float_like(value, is_signed(type) ? -limit : 0);
  Value* highest = float_like(value, highest_below_limit);
  Value* safe = e.CreateSelect(e.CreateFCmpOGT(value, lowest), value, lowest);
  safe = e.CreateSelect(e.CreateFCmpOLT(safe, highest), safe, highest);
  Value* result =
      is_signed(type) ? e.CreateFPToSI(safe, e.llvm_type(type)) : e.CreateFPToUI(safe, e.llvm_type(type));
  if (magnitude_bits > precision_of(value->getType())) {
    Value* maximum = e.constant_like(result, UINT64_MAX >> (64 - magnitude_bits));
    result = e.CreateSelect(e.CreateFCmpOGE(value, float_like(value, limit)), maximum, result);
  }
  // NaN gives the top bit alone if either type has 64 bits, and else 0. So far it has given the lowest value.
  const bool nan_is_top_bit = bits_of(type) == 64 || value->getType()->isDoubleTy();
  if (nan_is_top_bit == is_signed(type)) return result;
  const uint64_t for_nan = nan_is_top_bit ? uint64_t{1} << (bits_of(type) - 1) : 0;
  return e.CreateSelect(is_nan(e, value), e.constant_like(result, for_nan), result);
}

}  // namespace

void lower_int_to_int(Emitter& e) {
  Value* value = e.read(1);
  if (e.has(Modifier::Sat)) value = saturate(e, value, e.type(1), e.type(0));
  e.write(0, e.CreateIntCast(value, e.llvm_type(e.type(0)), is_signed(e.type(1))));
}

void lower_float_to_int(Emitter& e) {
  Value* value = read_source(e, 1);
  e.write(0, to_integer(e, e.has(Modifier::Rzi) ? value : round_to_integral(e, value), e.type(0)));
}

void lower_int_to_float(Emitter& e) {
  const Type from = e.type(1);
  const Type computed = e.type(0) == Type::F64 ? Type::F64 : Type::F32;
  llvm::Type* type = e.llvm_type(computed);
  const RoundingMode mode = computed == e.type(0) ? rounding_of(e) : RoundingMode::Odd;
  Value* value = e.read(1);
  if (mode == RoundingMode::Nearest || static_cast<int>(bits_of(from)) <= precision_of(type)) {
    value = is_signed(from) ? e.CreateSIToFP(value, type) : e.CreateUIToFP(value, type);
  } else {
    value =
        e.call_library(llvm::Twine(name_of(computed)) + (is_signed(from) ? "_from_s64" : "_from_u64"), type,
                       {e.CreateIntCast(value, e.getInt64Ty(), is_signed(from)), mode_operand(e, mode)});
  }
  e.write(0, narrow(e, apply_range(e, value), e.type(0), rounding_of(e)));
}

void lower_float_to_float(Emitter& e) {
  e.write(0, to_format(e, round_to_integral(e, read_source(e, 1)), e.type(0)));
}

void lower_floats_to_pair(Emitter& e) {
  const Type type = element_of(e.type(0));
  e.write(0,
          join_elements(e, {to_format(e, read_source(e, 2), type), to_format(e, read_source(e, 1), type)}));
}

void lower_pack_saturated(Emitter& e) {
  const unsigned width = bits_of(e.type(0));
  Value* packed = e.instruction().operands.size() > 3 ? e.read(3) : e.getInt32(0);
  for (const size_t source : {1, 2}) {
    Value* field = e.CreateAnd(saturate(e, e.read(source), Type::S32, e.type(0)), (1U << width) - 1);
    packed = e.CreateOr(e.CreateShl(packed, width), field);
  }
  e.write(0, packed);
}

}  // namespace anywarp::lower
