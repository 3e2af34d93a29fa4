// The functions for which libclc meets CUDA's error bounds.

#include "libclc.h"
#include "numbers.h"

namespace anywarp::math {

#define ANYWARP_PLAIN(T, name, suffix) \
  T name##suffix(T x) { return clc::name(x); }
// libclc loses the sign of zero in several functions whose result has the sign of x.
#define ANYWARP_SIGNED(T, name, suffix) \
  T name##suffix(T x) { return with_sign_of(clc::name(x), x); }
#define ANYWARP_BOTH(define, name) define(float, name, f) define(double, name, )

extern "C" {

ANYWARP_BOTH(ANYWARP_PLAIN, acos)
ANYWARP_BOTH(ANYWARP_PLAIN, acosh)
ANYWARP_BOTH(ANYWARP_PLAIN, cbrt)
ANYWARP_BOTH(ANYWARP_SIGNED, asin)
ANYWARP_BOTH(ANYWARP_SIGNED, asinh)
ANYWARP_BOTH(ANYWARP_SIGNED, atan)
ANYWARP_BOTH(ANYWARP_SIGNED, atanh)
ANYWARP_BOTH(ANYWARP_SIGNED, expm1)
ANYWARP_PLAIN(double, erfc, )
ANYWARP_PLAIN(double, exp10, )
ANYWARP_PLAIN(double, exp2, )
ANYWARP_PLAIN(double, lgamma, )
ANYWARP_PLAIN(double, log10, )
ANYWARP_PLAIN(double, log2, )
ANYWARP_SIGNED(double, erf, )
ANYWARP_SIGNED(double, log1p, )
ANYWARP_SIGNED(double, tanh, )

// libclc indexes a table by x as an integer, which is undefined if that overflows.
#define ANYWARP_HYPERBOLIC(T, f)                                                           \
  T cosh##f(T x) { return magnitude(x) < 1000 ? clc::cosh(x) : magnitude(x) * kInfinity; } \
  T sinh##f(T x) { return magnitude(x) < 1000 ? with_sign_of(clc::sinh(x), x) : x * kInfinity; }
ANYWARP_HYPERBOLIC(float, f)
ANYWARP_HYPERBOLIC(double, )

double tan(double x) { return select(x == 0, x, clc::tan(x)); }

// libclc's float form overflows near 0.
float lgammaf(float x) { return static_cast<float>(clc::lgamma(static_cast<double>(x))); }

float atan2f(float y, float x) { return clc::atan2(y, x); }
double atan2(double y, double x) { return clc::atan2(y, x); }

double pow(double x, double y) {
  if (__builtin_constant_p(y) && y == 2) return x * x;
  // libclc mishandles huge exponents. Any finite one beyond these is even, and gives 0, 1 or infinity.
  return clc::pow(x, select(magnitude(y) == kInfinity, y, clamp(y, -0x1p64, 0x1p64)));
}
}

}  // namespace anywarp::math
