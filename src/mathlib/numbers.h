#pragma once

// The vocabulary of the math library. Its code is vectorised across threads later, so the common functions
// use selects and polynomials, not branches and tables. The polynomials are minimax fits over the stated
// ranges. No multiply and add fuse unless through fused().

#define ANYWARP_INLINE [[gnu::always_inline]] inline

namespace anywarp::math {

using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

// T, for a parameter that converts its argument instead of deducing a type from it.
template <typename T>
struct Identity {
  using Type = T;
};
template <typename T>
using Same = Identity<T>::Type;

template <typename T>
struct Format;
template <>
struct Format<float> {
  using Bits = u32;
  static constexpr int kFractionBits = 23;
  static constexpr int kBias = 127;
  static constexpr float kLeastNormal = 0x1p-126f;
};
template <>
struct Format<double> {
  using Bits = u64;
  static constexpr int kFractionBits = 52;
  static constexpr int kBias = 1023;
  static constexpr double kLeastNormal = 0x1p-1022;
};
template <typename T>
using Bits = Format<T>::Bits;

constexpr float kInfinity = __builtin_inff();
constexpr float kNan = __builtin_nanf("");

template <typename T>
constexpr bool kIsFloat = sizeof(T) == 4;

ANYWARP_INLINE u32 to_bits(float x) { return __builtin_bit_cast(u32, x); }
ANYWARP_INLINE u64 to_bits(double x) { return __builtin_bit_cast(u64, x); }
ANYWARP_INLINE float from_bits(u32 bits) { return __builtin_bit_cast(float, bits); }
ANYWARP_INLINE double from_bits(u64 bits) { return __builtin_bit_cast(double, bits); }

// Unlike ?:, this evaluates both values, and so never becomes a branch.
template <typename T>
ANYWARP_INLINE T select(bool condition, T if_true, Same<T> if_false) {
  return condition ? if_true : if_false;
}

template <typename T>
ANYWARP_INLINE T fused(T x, Same<T> y, Same<T> z) {
  return __builtin_elementwise_fma(x, y, z);
}

template <typename T>
ANYWARP_INLINE T magnitude(T x) {
  return __builtin_elementwise_abs(x);
}

template <typename T>
ANYWARP_INLINE T with_sign_of(T x, T sign) {
  return __builtin_elementwise_copysign(x, sign);
}

template <typename T>
ANYWARP_INLINE T square_root(T x) {
  return __builtin_elementwise_sqrt(x);
}

template <typename T>
ANYWARP_INLINE T nearest_integer(T x) {
  return __builtin_elementwise_roundeven(x);
}

// A NaN stays a NaN.
template <typename T>
ANYWARP_INLINE T clamp(T x, Same<T> low, Same<T> high) {
  x = select(x < low, low, x);
  return select(x > high, high, x);
}

// The exponent must be that of a normal number.
template <typename T>
ANYWARP_INLINE T power_of_two(int exponent) {
  return from_bits(static_cast<Bits<T>>(exponent + Format<T>::kBias) << Format<T>::kFractionBits);
}

// Adding this rounds a small number to an integer, and leaves that integer in the sum's low bits.
template <typename T>
constexpr T kRounder = T(3) * static_cast<T>(Bits<T>(1) << (Format<T>::kFractionBits - 1));

// c0 + c1 x + c2 x^2 + ...
template <typename T, typename... Rest>
ANYWARP_INLINE T polynomial(T x, Same<T> c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return c0;
  } else {
    return fused(polynomial(x, rest...), x, c0);
  }
}

}  // namespace anywarp::math
