// The gamma function, from Stirling's series in double-double arithmetic.

#include "elementary.h"
#include "wide.h"

namespace anywarp::math {
namespace {

// For a positive, finite x.
Wide log_gamma(double x) {
  constexpr Wide kHalfLogTwoPi = {0.9189385332046728, -3.8782941580672414e-17};
  Wide z = x;
  Wide rising = 1;
#pragma nounroll
  for (; z.high < 16; z = z + 1) rising = rising * z;
  const double inverse = 1 / z.high;
  const double series = inverse * polynomial(inverse * inverse, 1. / 12, -1. / 360, 1. / 1260, -1. / 1680,
                                             1. / 1188, -691. / 360360, 1. / 156);
  return (z - 0.5) * wide_log(z) - z + kHalfLogTwoPi + series - wide_log(rising);
}

double gamma(double x) {
  if (!(magnitude(x) > 0x1p-56)) return 1 / x;
  if (x > 172) return kInfinity;
  const bool whole = nearest_integer(x) == x;
  if (x < 0 && whole) return kNan;
  // Below -200, the result underflows anyway.
  const double a = clamp(magnitude(x), 0, 200);
  Wide logarithm = log_gamma(a);
  if (x > 0) {
    const double result = exponential(logarithm.high, logarithm.low);
    return whole ? nearest_integer(result) : result;
  }
  // gamma(x) gamma(-x) = pi / (-x sin(pi x))
  const double sine = sine_cosine_pi(x).sine;
  logarithm = -(logarithm + wide_log(exact_product(a, magnitude(sine)) / kPi));
  return with_sign_of(exponential(logarithm.high, logarithm.low), sine);
}

}  // namespace

extern "C" {
double tgamma(double x) { return gamma(x); }
float tgammaf(float x) { return static_cast<float>(gamma(x)); }
}

}  // namespace anywarp::math
