// fmod, remainder and remquo, which are exact.

#include "numbers.h"

namespace anywarp::math {
namespace {

template <typename T>
struct Division {
  T remainder;
  u32 quotient;  // its low bits
};

// Takes the whole multiples of b from a, where the quotient has two bits fewer than a significand.
template <typename T>
ANYWARP_INLINE Division<T> subtract_multiples(T a, T b) {
  // The rounded quotient can be 1 too large, and the fused remainder is exact either way.
  const T rounded = a / b + kRounder<T>;
  const T remainder = fused(kRounder<T> - rounded, b, a);
  return {select(remainder < 0, remainder + b, remainder),
          static_cast<u32>(to_bits(rounded)) - (remainder < 0)};
}

// Long division of a finite a >= 0 by a finite b > 0.
template <typename T>
ANYWARP_INLINE Division<T> divide(T a, T b) {
  constexpr int kStep = Format<T>::kFractionBits - 4;
  const T step = power_of_two<T>(kStep);
#pragma nounroll
  while (a > b * step) {
    // The largest b step^n below a. As step is a multiple of 8, the quotient's low bits do not change.
    T multiple = b * step;
#pragma nounroll
    while (a > multiple * step) multiple *= step;
    a = subtract_multiples(a, multiple).remainder;
  }
  return subtract_multiples(a, b);
}

template <typename T>
ANYWARP_INLINE bool is_defined(T x, T y) {
  return (magnitude(x) < kInfinity) & (magnitude(y) > 0);
}

template <typename T>
T truncated_remainder(T x, T y) {
  if (!is_defined(x, y)) return kNan;
  if (magnitude(x) < magnitude(y)) return x;
  return with_sign_of(divide(magnitude(x), magnitude(y)).remainder, x);
}

template <typename T>
T nearest_remainder(T x, T y, int* low_quotient_bits) {
  *low_quotient_bits = 0;
  if (!is_defined(x, y)) return kNan;
  const T b = magnitude(y);
  if (b == kInfinity) return x;
  auto [remainder, quotient] = divide(magnitude(x), b);
  if (remainder > b - remainder || (remainder == b - remainder && (quotient & 1) != 0)) {
    remainder -= b;
    ++quotient;
  }
  const int bits = static_cast<int>(quotient & 7);
  *low_quotient_bits = __builtin_signbit(x) == __builtin_signbit(y) ? bits : -bits;
  return __builtin_signbit(x) ? -remainder : remainder;
}

}  // namespace

#define ANYWARP_REMAINDERS(T, f)                                                     \
  T fmod##f(T x, T y) { return truncated_remainder(x, y); }                          \
  T remquo##f(T x, T y, int* quotient) { return nearest_remainder(x, y, quotient); } \
  T remainder##f(T x, T y) {                                                         \
    int ignored = 0;                                                                 \
    return nearest_remainder(x, y, &ignored);                                        \
  }

extern "C" {
ANYWARP_REMAINDERS(float, f)
ANYWARP_REMAINDERS(double, )
}

}  // namespace anywarp::math
