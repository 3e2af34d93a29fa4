// The bounds, for float and then double, are those of the CUDA C++ Programming Guide.

#include "accuracy.h"

static Exact exact_sinpi(Exact x) {
  const Exact reduced = remainderl(x, 2);
  if (reduced == 0 || fabsl(reduced) == 1) return copysignl(0, x);
  return sinl(kPi * (fabsl(reduced) <= 0.5L ? reduced : copysignl(1, reduced) - reduced));
}

static Exact exact_cospi(Exact x) { return sinl(kPi * (0.5L - fabsl(remainderl(x, 2)))); }

template <typename T>
__device__ T from_sincos(T x, int choice) {
  T results[4];
  sincos(x, results, results + 1);
  sincospi(x, results + 2, results + 3);
  return choice == 0 ? results[0] : choice == 1 ? results[1] : choice == 2 ? results[2] : results[3];
}

static Exact exact_sincos(Exact x, int choice) {
  return choice == 0 ? sinl(x) : choice == 1 ? cosl(x) : choice == 2 ? exact_sinpi(x) : exact_cospi(x);
}

CHECK_UNARY(exp, 2, 1, -105, 90)
CHECK_UNARY(exp2, 2, 1, -155, 130)
CHECK_UNARY(exp10, 2, 1, -46, 39)
CHECK_UNARY(expm1, 1, 1, -20, 20)
CHECK_UNARY(log, 1, 1, 0, 4)
CHECK_UNARY(log2, 1, 1, 0, 4)
CHECK_UNARY(log10, 2, 1, 0, 4)
CHECK_UNARY(log1p, 1, 1, -1, 4)
CHECK_BINARY(pow, 4, 2, -1, 27)
CHECK_EXPRESSION(pow_near_one, EITHER(pow, x, y * 128), powl(x, T(y) * 128), 4, 2, 0.5, 2)
CHECK_EXPRESSION(pow_of_integer, EITHER(pow, x, T(n - 20)), powl(x, n - 20), 4, 2, -30, 30)

CHECK_UNARY(sin, 2, 2, -2e5, 2e5)
CHECK_UNARY(cos, 2, 2, -2e5, 2e5)
CHECK_UNARY(tan, 4, 2, -100, 100)
CHECK_EXPRESSION(sinpi, EITHER(sinpi, x), exact_sinpi(x), 1, 2, -10, 10)
CHECK_EXPRESSION(cospi, EITHER(cospi, x), exact_cospi(x), 1, 2, -10, 10)
CHECK_EXPRESSION(sincos, from_sincos(x, n % 4), exact_sincos(x, n % 4), 2, 2, -10, 10)
CHECK_UNARY(asin, 2, 2, -1, 1)
CHECK_UNARY(acos, 2, 2, -1, 1)
CHECK_UNARY(atan, 2, 2, -10, 10)
CHECK_BINARY(atan2, 3, 2, -10, 10)

CHECK_UNARY(sinh, 3, 2, -90, 90)
CHECK_UNARY(cosh, 2, 1, -90, 90)
CHECK_UNARY(tanh, 2, 1, -10, 10)
CHECK_UNARY(asinh, 3, 3, -10, 10)
CHECK_UNARY(acosh, 4, 3, 1, 10)
CHECK_UNARY(atanh, 3, 2, -1, 1)
