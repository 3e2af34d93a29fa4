// The functions whose result is exact or correctly rounded.

#include "numbers.h"

namespace anywarp::math {
namespace {

template <typename T>
T round_half_away(T x) {
  // Adding 0.5 itself would round the largest number below 0.5 up.
  const T almost_half = from_bits(to_bits(T(0.5)) - 1);
  return __builtin_elementwise_trunc(x + with_sign_of(almost_half, x));
}

template <typename T>
T split_exponent(T x, int* exponent) {
  constexpr int kShift = Format<T>::kFractionBits;
  const bool subnormal = magnitude(x) < Format<T>::kLeastNormal;
  const T normal = select(subnormal, x * power_of_two<T>(kShift), x);
  const int biased = static_cast<int>(to_bits(magnitude(normal)) >> kShift);
  const bool special = (x == 0) | !(magnitude(x) < kInfinity);
  *exponent = select(special, 0, biased - (Format<T>::kBias - 1) - select(subnormal, kShift, 0));
  const Bits<T> fraction = to_bits(normal) & ((Bits<T>(1) << kShift) - 1);
  return select(special, x, with_sign_of(from_bits(fraction | to_bits(T(0.5))), x));
}

// The first two products are exact unless the result is 0 or infinite anyway, so it is rounded once.
template <typename T>
T scale(T x, long exponent) {
  constexpr int kBias = Format<T>::kBias;
  int own = 0;
  const T fraction = split_exponent(x, &own);
  const int total =
      clamp(own + static_cast<int>(clamp(exponent, -4 * kBias, 4 * kBias)), -2 * kBias + 8, 2 * kBias);
  return fraction * power_of_two<T>(total / 2) * power_of_two<T>(total - total / 2);
}

template <typename T>
int integer_exponent(T x) {
  int exponent = 0;
  split_exponent(x, &exponent);
  if (magnitude(x) == kInfinity) return __INT_MAX__;
  return magnitude(x) > 0 ? exponent - 1 : -__INT_MAX__ - 1;
}

template <typename T>
T float_exponent(T x) {
  if (x == 0) return -kInfinity;
  return magnitude(x) < kInfinity ? static_cast<T>(integer_exponent(x)) : x * x;
}

template <typename T>
T split_whole(T x, T* whole) {
  *whole = __builtin_elementwise_trunc(x);
  return with_sign_of(select(x == *whole, T(0), x - *whole), x);
}

template <typename T>
T step_towards(T x, T target) {
  if (__builtin_isunordered(x, target)) return x + target;
  if (x == target) return target;
  if (x == 0) return with_sign_of(from_bits(Bits<T>(1)), target);
  return from_bits((x < target) == (x > 0) ? to_bits(x) + 1 : to_bits(x) - 1);
}

// Saturates, where a cast would be undefined.
i64 to_integer(float x) { return __nvvm_f2ll_rn(x); }
i64 to_integer(double x) { return __nvvm_d2ll_rn(x); }

}  // namespace

#define ANYWARP_EXACT_FUNCTIONS(T, f)                                    \
  T fabs##f(T x) { return magnitude(x); }                                \
  T copysign##f(T x, T sign) { return with_sign_of(x, sign); }           \
  T fmin##f(T x, T y) { return __builtin_fmin##f(x, y); }                \
  T fmax##f(T x, T y) { return __builtin_fmax##f(x, y); }                \
  T fdim##f(T x, T y) { return select(x <= y, T(0), x - y); }            \
  T fma##f(T x, T y, T z) { return fused(x, y, z); }                     \
  T sqrt##f(T x) { return square_root(x); }                              \
  T ceil##f(T x) { return __builtin_elementwise_ceil(x); }               \
  T floor##f(T x) { return __builtin_elementwise_floor(x); }             \
  T trunc##f(T x) { return __builtin_elementwise_trunc(x); }             \
  T rint##f(T x) { return nearest_integer(x); }                          \
  T nearbyint##f(T x) { return nearest_integer(x); }                     \
  T round##f(T x) { return round_half_away(x); }                         \
  long lrint##f(T x) { return to_integer(x); }                           \
  i64 llrint##f(T x) { return to_integer(x); }                           \
  long lround##f(T x) { return to_integer(round_half_away(x)); }         \
  i64 llround##f(T x) { return to_integer(round_half_away(x)); }         \
  T frexp##f(T x, int* exponent) { return split_exponent(x, exponent); } \
  T ldexp##f(T x, int exponent) { return scale(x, exponent); }           \
  T scalbn##f(T x, int exponent) { return scale(x, exponent); }          \
  T scalbln##f(T x, long exponent) { return scale(x, exponent); }        \
  int ilogb##f(T x) { return integer_exponent(x); }                      \
  T logb##f(T x) { return float_exponent(x); }                           \
  T modf##f(T x, T* whole) { return split_whole(x, whole); }             \
  T nextafter##f(T x, T target) { return step_towards(x, target); }      \
  T nan##f(const char*) { return kNan; }

extern "C" {
ANYWARP_EXACT_FUNCTIONS(float, f)
ANYWARP_EXACT_FUNCTIONS(double, )
}

}  // namespace anywarp::math
