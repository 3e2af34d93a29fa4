// Exponentials: x = k log(2) + r, a polynomial in r, and a scaling by 2^k.

#include "elementary.h"

namespace anywarp::math {
namespace {

// x 2^k, where `rounded` is k + kRounder. Two steps let the result overflow or be subnormal.
template <typename T>
ANYWARP_INLINE T scale_by(T x, T rounded) {
  constexpr int kShift = Format<T>::kFractionBits;
  // The rounder's own bits leave at the top.
  const Bits<T> whole = to_bits(rounded) << kShift;
  const Bits<T> half = to_bits(rounded) >> 1 << kShift;
  return x * from_bits(half + to_bits(T(1))) * from_bits(whole - half + to_bits(T(1)));
}

// (e^r - 1 - r) / r^2, for |r| <= log(2) / 2.
ANYWARP_INLINE float exp_tail(float r) {
  return polynomial(r, 0.49999994f, 0.166665211f, 0.0416682549f, 0.00836867001f, 0.00138217164f);
}

ANYWARP_INLINE double exp_tail(double r) {
  return polynomial(r, 0.5000000000000011, 0.16666666666666433, 0.04166666666652701, 0.008333333333482013,
                    0.0013888888944327232, 0.00019841269532797567, 2.4801492466253034e-05,
                    2.755756351038282e-06, 2.7630450837141124e-07, 2.5007151268114054e-08);
}

// For |r| <= 1/2.
ANYWARP_INLINE float exp2_near_zero(float r) {
  return polynomial(r, 1, 0.693147182f, 0.240226462f, 0.0555035882f, 0.00961866509f, 0.00133913034f,
                    0.000152859764f);
}

template <typename T>
struct Reduced {
  T rounded;  // k + kRounder
  T r;
};

template <typename T>
ANYWARP_INLINE Reduced<T> reduce(T x) {
  constexpr T kLn2Low = kIsFloat<T> ? -1.90465421e-09 : 2.3190468138462996e-17;
  const T rounded = fused(x, 1.4426950408889634, kRounder<T>);
  const T k = rounded - kRounder<T>;
  return {rounded, fused(k, -kLn2Low, fused(k, -0.6931471805599453, x))};
}

template <typename T>
ANYWARP_INLINE T exp_of(Reduced<T> x) {
  return scale_by(fused(fused(exp_tail(x.r), x.r, 1), x.r, 1), x.rounded);
}

}  // namespace

// The lower limits lie far below the subnormals, which are slow to produce on some processors.
double exponential(double x) { return exp_of(reduce(clamp(x, -1000, 710))); }

double exponential(double high, double low) {
  const double limited = clamp(high, -1000, 710);
  Reduced<double> reduced = reduce(limited);
  reduced.r += select(limited == high, low, 0);
  return exp_of(reduced);
}

float exponential2(float x) {
  x = clamp(x, -200, 129);
  const float rounded = x + kRounder<float>;
  return scale_by(exp2_near_zero(x - (rounded - kRounder<float>)), rounded);
}

float exponential2(float high, float low) {
  const float limited = clamp(high, -200, 129);
  const float rounded = limited + kRounder<float>;
  const float r = limited - (rounded - kRounder<float>)+select(limited == high, low, 0);
  return scale_by(exp2_near_zero(r), rounded);
}

extern "C" {

double exp(double x) { return exponential(x); }
float expf(float x) { return exp_of(reduce(clamp(x, -140, 89))); }
float exp2f(float x) { return exponential2(x); }

float exp10f(float x) {
  x = clamp(x, -60, 39);
  const float rounded = fused(x, 3.32192802f, kRounder<float>);
  const float k = rounded - kRounder<float>;
  const float r = fused(k, 1.43209888e-08f, fused(k, -0.30103001f, x));
  return scale_by(
      polynomial(r, 1, 2.30258512f, 2.65094852f, 2.03465581f, 1.17132354f, 0.541837215f, 0.20536238f),
      rounded);
}

float tanhf(float x) {
  const float a = magnitude(x);
  const float z = a * a;
  const float tail =
      polynomial(z, -0.333332837f, 0.133314863f, -0.0537431724f, 0.0206497069f, -0.00571619812f);
  // tanh(10) rounds to 1, so one scaling step is enough.
  const Reduced<float> twice = reduce(2 * select(a > 10, 10.0f, a));
  const float power = from_bits((to_bits(twice.rounded) << 23) + to_bits(1.0f));
  const float exp_plus_one = fused(fused(fused(exp_tail(twice.r), twice.r, 1), twice.r, 1), power, 1);
  return with_sign_of(select(a < 0.625f, fused(tail * z, a, a), 1 - 2 / exp_plus_one), x);
}
}

}  // namespace anywarp::math
