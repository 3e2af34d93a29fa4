// The .approx instructions. The polynomials are minimax fits over the reduced ranges.

#include "../exp2_coefficients.h"
#include "operation.h"

namespace {

// Adding this rounds a float below 2^22 to an integer, and leaves that integer in the low bits.
constexpr float kRoundingBias = 0x1.8p23F;
constexpr u32 kMantissaBits = 23;
constexpr u64 kHighWord = 0xFFFFFFFF00000000;

// The coefficients go from the constant term up.
template <typename... Higher>
HELPER float polynomial(float x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return fma(polynomial(x, higher...), x, constant);
  }
}

HELPER float exp2(float x) {
  x = clamp(x, -160.0F, 160.0F);
  const float biased = x + kRoundingBias;
  const auto& [c0, c1, c2, c3, c4, c5, c6] = anywarp::kExp2Coefficients;
  const float power = polynomial(x - (biased - kRoundingBias), c0, c1, c2, c3, c4, c5, c6);
  // Two factors, so that each is normal and their product overflows or underflows as it should.
  const u32 exponent = bits_of(biased) + 2 * 127;
  const u32 half = exponent / 2;
  return power * from_bits(half << kMantissaBits) * from_bits((exponent - half) << kMantissaBits);
}

// x is n pi + remainder, and `sign` is the sign bit of (-1)^n.
struct HalfTurns {
  float remainder;
  u32 sign;
};

HELPER HalfTurns reduce(float x) {
  const float biased = fma(x, 0.318309886F, kRoundingBias);
  const float n = biased - kRoundingBias;
  // Both parts of pi are positive, which keeps the sign of a zero.
  return {fma(n, -1.50995799e-7F, fma(n, -3.14159250F, x)), bits_of(biased) << 31};
}

// The clamp also bounds the result for an argument too large to reduce.
HELPER float finish_wave(float value, u32 sign) {
  return from_bits(bits_of(clamp(value, -1.0F, 1.0F)) ^ sign);
}

// The .ftz.f64 forms see only the upper 32 bits of their operand and result.
HELPER double high_word(double x) {
  return select(abs(x) < 0x1p-1022, copysign(0.0, x), from_bits(bits_of(x) & kHighWord));
}

HELPER double rounded_high_word(double result, double operand) {
  const double rounded = high_word(from_bits(bits_of(result) + 0x80000000));
  return select(__builtin_isunordered(result, operand), from_bits(u64{0x7FFFFFFF00000000}), rounded);
}

}  // namespace

OPERATION float aw_lib_div_approx_f32(float a, float b) {
  // The instruction is a * (1 / b), where the reciprocal of a huge divisor is zero.
  return a / select(abs(b) > 0x1p126F, copysign(kInfinity, b), b);
}

OPERATION float aw_lib_rcp_approx_f32(float x) { return 1 / x; }
OPERATION float aw_lib_sqrt_approx_f32(float x) { return __builtin_sqrtf(x); }
OPERATION float aw_lib_rsqrt_approx_f32(float x) { return 1 / __builtin_sqrtf(x); }
OPERATION double aw_lib_rsqrt_approx_f64(double x) { return 1 / __builtin_sqrt(x); }
OPERATION double aw_lib_rcp_ftz_f64(double x) { return rounded_high_word(1 / high_word(x), x); }
OPERATION double aw_lib_rsqrt_ftz_f64(double x) {
  return rounded_high_word(1 / __builtin_sqrt(high_word(x)), x);
}

OPERATION float aw_lib_ex2_approx_f32(float x) { return exp2(x); }

OPERATION float aw_lib_lg2_approx_f32(float x) {
  constexpr u32 kSqrtHalf = 0x3F3504F3;
  const bool tiny = x < 0x1p-126F;
  const u32 bits = bits_of(x * select(tiny, 0x1p32F, 1.0F));
  const s32 exponent = static_cast<s32>(bits - kSqrtHalf) >> kMantissaBits;
  const float f = from_bits(bits - (exponent << kMantissaBits)) - 1;
  const float slope = polynomial(f, 1.44269502F, -0.721347332F, 0.480910629F, -0.360703677F, 0.287916243F,
                                 -0.238944829F, 0.215715617F, -0.207269728F, 0.125836983F);
  const float result = fma(slope, f, static_cast<float>(exponent - select(tiny, 32, 0)));
  const float not_positive = select(x == 0, -kInfinity, __builtin_nanf(""));
  return select(x > 0, select(x == kInfinity, x, result), not_positive);
}

OPERATION float aw_lib_sin_approx_f32(float x) {
  const auto [r, sign] = reduce(x);
  return finish_wave(
      r * polynomial(r * r, 1.0F, -0.166666567F, 0.00833301246F, -0.000198062495F, 2.59924309e-6F), sign);
}

OPERATION float aw_lib_cos_approx_f32(float x) {
  const auto [r, sign] = reduce(x);
  return finish_wave(polynomial(r * r, 1.0F, -0.499999315F, 0.0416639484F, -0.00138555805F, 2.31860377e-5F),
                     sign);
}

OPERATION float aw_lib_tanh_approx_f32(float x) {
  const float decay = exp2(abs(x) * -2.88539008F);
  // Near zero the quotient loses its digits, and tanh(x) is close to x.
  return select(abs(x) < 0x1p-7F, x, copysign((1 - decay) / (1 + decay), x));
}
