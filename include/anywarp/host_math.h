/* Host versions of CUDA's additions to the math library, so that __host__ __device__ code can call them. They
   work in long double, and favour brevity over speed. */
#ifndef __ANYWARP_HOST_MATH_H__
#define __ANYWARP_HOST_MATH_H__

#include "device_libc.h"

namespace __anywarp_host {

constexpr long double __pi = 3.14159265358979323846264338327950288L;
constexpr long double __root_two = 1.41421356237309504880168872420969808L;

inline long double __sinpi(long double __x) {
  const long double __whole = rintl(__x), __sine = sinl(__pi * (__x - __whole));
  return __x == __whole ? __x * 0 : fmodl(__whole, 2) == 0 ? __sine : -__sine;
}

inline long double __cospi(long double __x) { return __sinpi(0.5L - fabsl(remainderl(__x, 2))); }

inline long double __erfcx(long double __x) {
  if (!(__x > 25)) return expl(__x * __x) * erfcl(__x);
  long double __fraction = __x;
  for (int __k = 12; __k > 0; --__k) __fraction = __x + 0.5L * __k / __fraction;
  return 1 / (sqrtl(__pi) * __fraction);
}

/* Solves erfc(x) = __c, where __c + __y = 1, by Newton's method on whichever side keeps its precision. */
inline long double __inverse_erf(long double __y, long double __c) {
  if (!(__c > 0)) return __c == 0 ? HUGE_VALL : NAN;
  long double __x = __c > 0.5L ? __y : sqrtl(-logl(__c));
  for (int __step = 0; __step < 8; ++__step) {
    const long double __slope = 2 / sqrtl(__pi) * expl(-__x * __x);
    __x += (__c > 0.5L ? __y - erfl(__x) : logl(erfcl(__x) / __c) * erfcl(__x)) / __slope;
  }
  return __x;
}

inline long double __erfinv(long double __y) {
  return copysignl(__inverse_erf(fabsl(__y), 1 - fabsl(__y)), __y);
}
inline long double __erfcinv(long double __c) {
  return __c > 1 ? __erfinv(1 - __c) : __inverse_erf(1 - __c, __c);
}

}  // namespace __anywarp_host

#define __ANYWARP_HOST_MATH(name, result) \
  static inline double name(double __x) { \
    using namespace __anywarp_host;       \
    return static_cast<double>(result);   \
  }                                       \
  static inline float name##f(float __x) { return static_cast<float>(name(static_cast<double>(__x))); }

/* Newer C libraries have these. */
#if __GLIBC__ * 100 + __GLIBC_MINOR__ < 241
__ANYWARP_HOST_MATH(sinpi, __sinpi(__x))
__ANYWARP_HOST_MATH(cospi, __cospi(__x))
#endif
#if __GLIBC__ * 100 + __GLIBC_MINOR__ < 242
__ANYWARP_HOST_MATH(rsqrt, 1 / sqrtl(__x))
#endif
__ANYWARP_HOST_MATH(rcbrt, 1 / cbrtl(__x))
__ANYWARP_HOST_MATH(erfcx, __erfcx(__x))
__ANYWARP_HOST_MATH(erfinv, __erfinv(__x))
__ANYWARP_HOST_MATH(erfcinv, __erfcinv(__x))
__ANYWARP_HOST_MATH(normcdf, erfcl(-__x / __root_two) / 2)
__ANYWARP_HOST_MATH(normcdfinv, 0 - __root_two * __erfcinv(2.0L * __x))
#undef __ANYWARP_HOST_MATH

static inline void sincospi(double __x, double* __sine, double* __cosine) {
  *__sine = sinpi(__x);
  *__cosine = cospi(__x);
}
static inline void sincospif(float __x, float* __sine, float* __cosine) {
  *__sine = sinpif(__x);
  *__cosine = cospif(__x);
}

#endif
