// erff, erfcf, and the relatives of erf that C lacks, whose float forms round the double result.

#include "elementary.h"
#include "libclc.h"
#include "wide.h"

namespace anywarp::math {
namespace {

constexpr double kHalfRootPi = 0.886226925452758;
constexpr double kRootHalf = 0.7071067811865476;

// exp(a^2) erfc(a) for a >= 0. Times 1 + 2a, it is nearly constant in q = (a - 4) / (a + 4).
double scaled_erfc(double a) {
  if (a > 1e18) return 0.5641895835477563 / a;
  const double q = (exact_sum(a, -4) / exact_sum(a, 4)).high;
  const double excess = polynomial(
      q, 0.23299511862555256, -0.1396211168405623, 0.015379652102610473, 0.06809705425466908,
      -0.10103906603586531, 0.0937328349990944, -0.06633036582031154, 0.03716751552655567,
      -0.016197733981455194, 0.005031970067657489, -0.000757773707063825, -0.00019925714661091188,
      0.00015062309720018628, -2.4397746422436416e-05, -1.1225101875659178e-05, 5.706604414895734e-06,
      2.9801353803031333e-07, -8.210939042560568e-07, 7.115337800585303e-08, 1.0633855618594884e-07,
      -1.6371779763566967e-08, -1.234686604382353e-08, 1.5738283774192037e-09, 9.311744978232572e-10);
  return (exact_sum(1, excess) / exact_sum(1, 2 * a)).high;
}

// exp(factor x^2), for a factor that is a power of two.
double gaussian(double x, double factor) {
  const Wide square = exact_product(factor * x, x);
  return exponential(square.high, square.low);
}

double signed_scaled_erfc(double x) {
  const double positive = scaled_erfc(magnitude(x));
  return x < 0 ? fused(gaussian(x, 1), 2, -positive) : positive;
}

double normal_distribution(double x) {
  const double tail = 0.5 * scaled_erfc(magnitude(x) * kRootHalf) * gaussian(x, -0.5);
  return select(x < 0, tail, 1 - tail);
}

// Solves erf(x) = y, for y = 1 - c >= 0, by Newton's method. The smaller of y and c must be exact.
double invert(double y, double c) {
  if (!(c > 0)) return c == 0 ? kInfinity : kNan;
  if (c > 0.25) {
    double x = y * polynomial(y * y, kHalfRootPi, 0.22, 0.23);
#pragma nounroll
    for (int step = 0; step < 4; ++step) {
      const double value = clc::erf(x);
      x = fused(select(c < 0.5, (1 - value) - c, y - value), kHalfRootPi * exponential(x * x), x);
    }
    return x;
  }
  const double target = -logarithm(c);
  double x = square_root(target - 0.5 * logarithm(kPi.high * target));
#pragma nounroll
  for (int step = 0; step < 4; ++step) {
    const double scaled = scaled_erfc(x);
    x = fused(logarithm(scaled) + fused(-x, x, target), kHalfRootPi * scaled, x);
  }
  return x;
}

double inverse_erf(double y) { return with_sign_of(invert(magnitude(y), 1 - magnitude(y)), y); }

double inverse_erfc(double c) {
  const double x = invert(magnitude(1 - c), select(c > 1, 2 - c, c));
  return select(c > 1, -x, x);
}

double inverse_normal_distribution(double p) { return 0 - 2 * kRootHalf * inverse_erfc(2 * p); }

}  // namespace

#define ANYWARP_THROUGH_DOUBLE(name, implementation)  \
  double name(double x) { return implementation(x); } \
  float name##f(float x) { return static_cast<float>(implementation(x)); }

extern "C" {

ANYWARP_THROUGH_DOUBLE(erfcx, signed_scaled_erfc)
ANYWARP_THROUGH_DOUBLE(erfinv, inverse_erf)
ANYWARP_THROUGH_DOUBLE(erfcinv, inverse_erfc)
ANYWARP_THROUGH_DOUBLE(normcdf, normal_distribution)
ANYWARP_THROUGH_DOUBLE(normcdfinv, inverse_normal_distribution)

float erfcf(float x) {
  const double tail = scaled_erfc(magnitude(x)) * gaussian(x, -1);
  return static_cast<float>(select(x < 0, 2 - tail, tail));
}

float erff(float x) {
  // erf(4) rounds to 1.
  const float a = select(magnitude(x) > 4, 4.0f, magnitude(x));
  const float excess = polynomial(a * a, 0.128379151f, -0.376125008f, 0.112818733f, -0.0267682336f,
                                  0.00499502337f, -0.000599802355f);
  const float log2_erfc = a * polynomial(a, -1.62830555f, -0.916288495f, -0.153336525f, 0.0343417861f,
                                         -0.00528388005f, 0.000472906308f, -1.69303457e-05f);
  return with_sign_of(select(a < 0.925f, fused(excess, a, a), 1 - exponential2(log2_erfc)), x);
}
}

}  // namespace anywarp::math
