/* Host versions of CUDA's additions to the math library, so that __host__ __device__ code can call them. */
#ifndef __ANYWARP_HOST_MATH_H__
#define __ANYWARP_HOST_MATH_H__

#include "device_libc.h"
#include "host_special.h"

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
