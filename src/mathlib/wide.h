#pragma once

#include "numbers.h"

namespace anywarp::math {

// An unevaluated sum of two doubles, good for about 104 bits.
struct Wide {
  constexpr Wide(double high, double low = 0) : high(high), low(low) {}
  double high;
  double low;
};

constexpr Wide kPi = {3.141592653589793, 1.2246467991473532e-16};
constexpr Wide kLn2 = {0.6931471805599453, 2.3190468138462996e-17};

ANYWARP_INLINE Wide exact_sum(double x, double y) {
  const double sum = x + y;
  const double y_part = sum - x;
  return {sum, (x - (sum - y_part)) + (y - y_part)};
}

ANYWARP_INLINE Wide exact_product(double x, double y) { return {x * y, fused(x, y, -(x * y))}; }

// `large` must be the larger in magnitude.
ANYWARP_INLINE Wide normalise(double large, double small) {
  const double sum = large + small;
  return {sum, small - (sum - large)};
}

ANYWARP_INLINE Wide operator-(Wide x) { return {-x.high, -x.low}; }

ANYWARP_INLINE Wide operator+(Wide x, Wide y) {
  const Wide sum = exact_sum(x.high, y.high);
  return exact_sum(sum.high, sum.low + (x.low + y.low));
}

ANYWARP_INLINE Wide operator-(Wide x, Wide y) { return x + -y; }

ANYWARP_INLINE Wide operator*(Wide x, Wide y) {
  const Wide product = exact_product(x.high, y.high);
  return normalise(product.high, fused(x.high, y.low, fused(x.low, y.high, product.low)));
}

ANYWARP_INLINE Wide operator/(Wide x, Wide y) {
  const double quotient = x.high / y.high;
  const double remainder = fused(-quotient, y.low, fused(-quotient, y.high, x.high) + x.low);
  return normalise(quotient, remainder / y.high);
}

// For a positive, finite x.
Wide wide_log(Wide x);

}  // namespace anywarp::math
