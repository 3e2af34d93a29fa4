// Logarithms and powf: x = 2^e (1 + f) with 1 + f between sqrt(1/2) and sqrt(2), and a polynomial in f.

#include "elementary.h"
#include "wide.h"

namespace anywarp::math {
namespace {

template <typename T>
struct Split {
  T e;
  T f;
};

// For a positive, finite x.
template <typename T>
ANYWARP_INLINE Split<T> split(T x) {
  constexpr int kShift = Format<T>::kFractionBits;
  const Bits<T> root_half = to_bits(T(0.7071067811865476));
  const bool subnormal = x < Format<T>::kLeastNormal;
  const Bits<T> shifted =
      to_bits(select(subnormal, x * power_of_two<T>(kShift), x)) + (to_bits(T(1)) - root_half);
  // Converting through the rounder needs no 64-bit conversion, which AVX2 lacks.
  constexpr T kOffset = kRounder<T> + Format<T>::kBias;
  const T e =
      from_bits(to_bits(kRounder<T>) + (shifted >> kShift)) - select(subnormal, kOffset + kShift, kOffset);
  return {e, from_bits((shifted & ((Bits<T>(1) << kShift) - 1)) + root_half) - 1};
}

// Replaces the result where x is not positive and finite.
template <typename T>
ANYWARP_INLINE T with_special_cases(T x, T result) {
  const T edge = select(x == 0, T(-kInfinity), kNan);
  return select(x > 0, select(x == kInfinity, x, result), edge);
}

// (log(1 + f) - f) / f
ANYWARP_INLINE float log_tail(float f) {
  return f * polynomial(f, -0.499999881f, 0.333333254f, -0.250016004f, 0.20002f, -0.166087642f, 0.14181225f,
                        -0.132446811f, 0.129084066f, -0.0762271956f);
}

ANYWARP_INLINE float natural_log(Split<float> x) {
  return fused(x.e, 0.693147182f, fused(log_tail(x.f), x.f, x.f));
}

struct Pair {
  float high;
  float low;
};

// log2(1 + f) = 2 atanh(s) / log(2) with s = f / (2 + f). powf multiplies the error by up to 128.
ANYWARP_INLINE Pair precise_log2(Split<float> x) {
  constexpr Pair kFactor = {2.88539004f, 3.85192607e-08f};
  const float inverse = 1 / (2 + x.f);
  const float s = x.f * inverse;
  const float s_low = inverse * fused(s, -x.f, fused(s, -2, x.f));
  const float z = s * s;
  const float tail = z * polynomial(z, 0.961796701f, 0.577079177f, 0.411896288f, 0.337138504f);
  const float high = fused(s, kFactor.high, x.e);
  const float low =
      fused(s, kFactor.high, x.e - high) + fused(s_low, fused(tail, 3, kFactor.high), s * kFactor.low);
  const float sum = fused(s, tail, high);
  return {sum, fused(s, tail, high - sum) + low};
}

}  // namespace

double logarithm(double x) {
  const auto [e, f] = split(x);
  // log(1 + f) = 2 atanh(s) = f - s (f - tail), with s = f / (2 + f).
  const double s = f / (2 + f);
  const double z = s * s;
  const double tail =
      polynomial(z, 0.6666666666666734, 0.3999999999941664, 0.2857142874203571, 0.2222219860339413,
                 0.18183562980792972, 0.15314080543750563, 0.1479568505949476);
  const double fraction = fused(s, fused(z, tail, -f), e * kLn2.low) + f;
  return with_special_cases(x, fused(e, kLn2.high, fraction));
}

Wide wide_log(Wide x) {
  const auto [e, f] = split(x.high);
  const Wide s = f / exact_sum(2, f);
  const Wide z = s * s;
  Wide series = 0;
#pragma nounroll
  for (int k = 39; k > 0; k -= 2) series = series * z + Wide(2) / k;
  return kLn2 * e + series * s + x.low / x.high;
}

extern "C" {

double log(double x) { return logarithm(x); }
float logf(float x) { return with_special_cases(x, natural_log(split(x))); }

float log2f(float x) {
  const auto [e, f] = split(x);
  return with_special_cases(x,
                            e + fused(f, 1.44269502f, f * fused(log_tail(f), 1.44269502f, 1.92596303e-08f)));
}

float log10f(float x) {
  const auto [e, f] = split(x);
  const float small = fused(e, -1.43209888e-08f, f * fused(log_tail(f), 0.434294492f, -1.010305e-08f));
  return with_special_cases(x, fused(e, 0.30103001f, fused(f, 0.434294492f, small)));
}

float log1pf(float x) {
  const float sum = 1 + x;
  const auto [e, f] = split(sum);
  // With e = 0, x itself is the fraction. Otherwise, what the sum lost is a first-order correction.
  const float lost = select(e == 0, 0.0f, (x - (sum - 1)) / sum);
  const float fraction = select(e == 0, x, f);
  const float small = fused(log_tail(fraction), fraction, fused(e, -1.90465421e-09f, lost));
  return select(x == 0, x, with_special_cases(sum, fused(e, 0.693147182f, fraction + small)));
}

float powf(float x, float y) {
  if (__builtin_constant_p(y) && y == 2) return x * x;
  const float a = magnitude(x);
  const Pair log = precise_log2(split(a));
  const float high = select(a == 0, -kInfinity, select(a < kInfinity, log.high, a));
  const float product = y * high;
  const float result = exponential2(product, fused(y, log.low, fused(y, high, -product)));

  const bool whole = nearest_integer(y) == y;
  const bool odd = whole & (nearest_integer(y * 0.5f) != y * 0.5f);
  const float positive = select((y == 0) | ((a == 1) & (whole | (x == 1))), 1.0f, result);
  return select((x < 0) & (a < kInfinity) & !whole, kNan, with_sign_of(positive, select(odd, x, 0)));
}
}

}  // namespace anywarp::math
