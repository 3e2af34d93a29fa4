// Reciprocal roots and Euclidean norms.

#include "libclc.h"
#include "wide.h"

namespace anywarp::math {
namespace {

double reciprocal_cube_root(double x) {
  const double estimate = 1 / clc::cbrt(x);
  const Wide cube = exact_product(x, estimate) * estimate * estimate;
  const double refined = fused((1 - cube.high) - cube.low, estimate / 3, estimate);
  return select((x == 0) | (magnitude(x) == kInfinity), estimate, refined);
}

// A norm is infinite if any component is, even beside a NaN.
template <typename T>
ANYWARP_INLINE T largest_magnitude(int count, const T* components) {
  T largest = 0;
  for (int i = 0; i < count; ++i)
    largest = select(magnitude(components[i]) > largest, magnitude(components[i]), largest);
  return largest;
}

// The squares of floats cannot overflow a double.
template <bool kReciprocal>
ANYWARP_INLINE float euclidean_norm(int count, const float* components) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum = fused<double>(components[i], components[i], sum);
  const double root =
      select<double>(largest_magnitude(count, components) == kInfinity, kInfinity, square_root(sum));
  return static_cast<float>(kReciprocal ? 1 / root : root);
}

template <bool kReciprocal>
ANYWARP_INLINE double euclidean_norm(int count, const double* components) {
  const double largest = largest_magnitude(count, components);
  const int exponent = clamp(static_cast<int>(to_bits(largest) >> 52) - 1023, -1000, 1000);
  const double scale = power_of_two<double>(-exponent);
  Wide sum = 0;
  for (int i = 0; i < count; ++i) sum = sum + exact_product(components[i] * scale, components[i] * scale);

  const double root = square_root(sum.high);
  const Wide precise = {root, (fused(-root, root, sum.high) + sum.low) / (2 * root)};
  const double result = kReciprocal ? (1 / precise).high * scale
                                    : (precise.high + precise.low) * power_of_two<double>(exponent);
  const double for_infinity = kReciprocal ? 0 : kInfinity;
  return select(largest == kInfinity, for_infinity, select(root == 0, kReciprocal ? kInfinity : 0.0, result));
}

template <bool kReciprocal, typename T, typename... Rest>
ANYWARP_INLINE T norm_of(T first, Rest... rest) {
  const T components[] = {first, rest...};
  return euclidean_norm<kReciprocal>(1 + sizeof...(rest), components);
}

}  // namespace

#define ANYWARP_NORMS(T, f, r, reciprocal)                                       \
  T r##hypot##f(T x, T y) { return norm_of<reciprocal>(x, y); }                  \
  T r##norm3d##f(T x, T y, T z) { return norm_of<reciprocal>(x, y, z); }         \
  T r##norm4d##f(T x, T y, T z, T w) { return norm_of<reciprocal>(x, y, z, w); } \
  T r##norm##f(int count, const T* components) { return euclidean_norm<reciprocal>(count, components); }

extern "C" {

ANYWARP_NORMS(float, f, , false)
ANYWARP_NORMS(float, f, r, true)
ANYWARP_NORMS(double, , , false)
ANYWARP_NORMS(double, , r, true)

// The instruction's error bound is this function's, and each device has its own best way to meet it.
float rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
double rsqrt(double x) { return 1 / square_root(x); }

float rcbrtf(float x) { return static_cast<float>(1 / clc::cbrt(static_cast<double>(x))); }
double rcbrt(double x) { return reciprocal_cube_root(x); }
}

}  // namespace anywarp::math
