/* What CUDA adds to <math.h> for both host and device: min, max, and C++ overloads of its own functions. */
#ifndef __ANYWARP_MATH_OVERLOADS_H__
#define __ANYWARP_MATH_OVERLOADS_H__

#include "device_libc.h"
#include "traits.h"
#ifndef __ANYWARP_FREESTANDING__
#include "host_math.h"
#endif

/* Templates, so that a program's own plain min and max take precedence instead of clashing. Their
   parameter is no type, so that max<long>(a, b) still means std::max. */
#define __ANYWARP_MIN_MAX(prefix, Result, X, Y)                             \
  template <int = 0>                                                        \
  __ANYWARP_HOST_DEVICE Result prefix##min(X __x, Y __y) {                  \
    return static_cast<Result>(__x) < static_cast<Result>(__y) ? __x : __y; \
  }                                                                         \
  template <int = 0>                                                        \
  __ANYWARP_HOST_DEVICE Result prefix##max(X __x, Y __y) {                  \
    return static_cast<Result>(__x) > static_cast<Result>(__y) ? __x : __y; \
  }
#define __ANYWARP_INTEGER_MIN_MAX(T)                      \
  __ANYWARP_MIN_MAX(, T, T, T)                            \
  __ANYWARP_MIN_MAX(, unsigned T, unsigned T, unsigned T) \
  __ANYWARP_MIN_MAX(, unsigned T, T, unsigned T)          \
  __ANYWARP_MIN_MAX(, unsigned T, unsigned T, T)
__ANYWARP_INTEGER_MIN_MAX(int)
__ANYWARP_INTEGER_MIN_MAX(long)
__ANYWARP_INTEGER_MIN_MAX(long long)
__ANYWARP_MIN_MAX(u, unsigned, unsigned, unsigned)
__ANYWARP_MIN_MAX(ll, long long, long long, long long)
__ANYWARP_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
#undef __ANYWARP_INTEGER_MIN_MAX
#undef __ANYWARP_MIN_MAX

#define __ANYWARP_FLOAT_MIN_MAX(Result, X, Y, suffix) \
  template <int = 0>                                  \
  __ANYWARP_HOST_DEVICE Result min(X __x, Y __y) {    \
    return __builtin_fmin##suffix(__x, __y);          \
  }                                                   \
  template <int = 0>                                  \
  __ANYWARP_HOST_DEVICE Result max(X __x, Y __y) {    \
    return __builtin_fmax##suffix(__x, __y);          \
  }
__ANYWARP_FLOAT_MIN_MAX(float, float, float, f)
__ANYWARP_FLOAT_MIN_MAX(double, double, double, )
__ANYWARP_FLOAT_MIN_MAX(double, float, double, )
__ANYWARP_FLOAT_MIN_MAX(double, double, float, )
#undef __ANYWARP_FLOAT_MIN_MAX

/* These match a float exactly, so that an integer argument still selects the double function. As above,
   name<float>(x) means a program's own template. */
#define __ANYWARP_FLOAT_OVERLOAD(name)                                                                      \
  template <int = 0, class __T, typename __anywarp_traits::enable_if<__is_same(__T, float), int>::type = 0> \
  __ANYWARP_HOST_DEVICE float name(__T __x) {                                                               \
    return name##f(__x);                                                                                    \
  }
__ANYWARP_FLOAT_OVERLOAD(cospi)
__ANYWARP_FLOAT_OVERLOAD(cyl_bessel_i0)
__ANYWARP_FLOAT_OVERLOAD(cyl_bessel_i1)
__ANYWARP_FLOAT_OVERLOAD(erfcinv)
__ANYWARP_FLOAT_OVERLOAD(erfcx)
__ANYWARP_FLOAT_OVERLOAD(erfinv)
__ANYWARP_FLOAT_OVERLOAD(exp10)
__ANYWARP_FLOAT_OVERLOAD(j0)
__ANYWARP_FLOAT_OVERLOAD(j1)
__ANYWARP_FLOAT_OVERLOAD(normcdf)
__ANYWARP_FLOAT_OVERLOAD(normcdfinv)
__ANYWARP_FLOAT_OVERLOAD(rcbrt)
__ANYWARP_FLOAT_OVERLOAD(rsqrt)
__ANYWARP_FLOAT_OVERLOAD(sinpi)
__ANYWARP_FLOAT_OVERLOAD(y0)
__ANYWARP_FLOAT_OVERLOAD(y1)
#undef __ANYWARP_FLOAT_OVERLOAD

__ANYWARP_HOST_DEVICE void sincos(float __x, float* __sine, float* __cosine) {
  sincosf(__x, __sine, __cosine);
}
__ANYWARP_HOST_DEVICE void sincospi(float __x, float* __sine, float* __cosine) {
  sincospif(__x, __sine, __cosine);
}

__ANYWARP_DEVICE float fdividef(float __x, float __y) { return __x / __y; }
__ANYWARP_DEVICE double fdivide(double __x, double __y) { return __x / __y; }

/* The classifiers that the C library declares for the host alone. */
#define __ANYWARP_CLASSIFIER(name, builtin)                           \
  __ANYWARP_DEVICE int name(double __x) { return builtin(__x) != 0; } \
  __ANYWARP_DEVICE int name##f(float __x) { return builtin(__x) != 0; }
__ANYWARP_CLASSIFIER(__isnan, __builtin_isnan)
__ANYWARP_CLASSIFIER(__isinf, __builtin_isinf)
__ANYWARP_CLASSIFIER(__finite, __builtin_isfinite)
__ANYWARP_CLASSIFIER(__signbit, __builtin_signbit)
#undef __ANYWARP_CLASSIFIER

#endif
