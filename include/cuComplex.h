/* Complex numbers as float2 and double2, for C and C++. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_functions.h"

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

#define __ANYWARP_COMPLEX(C, T, f)                                                                       \
  __ANYWARP_HOST_DEVICE C make_##C(T __re, T __im) { return make_##T##2(__re, __im); }                   \
  __ANYWARP_HOST_DEVICE T cuCreal##f(C __a) { return __a.x; }                                            \
  __ANYWARP_HOST_DEVICE T cuCimag##f(C __a) { return __a.y; }                                            \
  __ANYWARP_HOST_DEVICE T cuCabs##f(C __a) { return hypot##f(__a.x, __a.y); }                            \
  __ANYWARP_HOST_DEVICE C cuConj##f(C __a) { return make_##C(__a.x, -__a.y); }                           \
  __ANYWARP_HOST_DEVICE C cuCadd##f(C __a, C __b) { return make_##C(__a.x + __b.x, __a.y + __b.y); }     \
  __ANYWARP_HOST_DEVICE C cuCsub##f(C __a, C __b) { return make_##C(__a.x - __b.x, __a.y - __b.y); }     \
  __ANYWARP_HOST_DEVICE C cuCmul##f(C __a, C __b) {                                                      \
    return make_##C(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);                       \
  }                                                                                                      \
  __ANYWARP_HOST_DEVICE C cuCfma##f(C __a, C __b, C __c) { return cuCadd##f(cuCmul##f(__a, __b), __c); } \
  /* Scaled, so that the divisor's square cannot overflow. */                                            \
  __ANYWARP_HOST_DEVICE C cuCdiv##f(C __a, C __b) {                                                      \
    const T __size = fmax##f(fabs##f(__b.x), fabs##f(__b.y));                                            \
    const C __unit = make_##C(__b.x / __size, -__b.y / __size);                                          \
    const C __product = cuCmul##f(make_##C(__a.x / __size, __a.y / __size), __unit);                     \
    const T __square = __unit.x * __unit.x + __unit.y * __unit.y;                                        \
    return make_##C(__product.x / __square, __product.y / __square);                                     \
  }
__ANYWARP_COMPLEX(cuFloatComplex, float, f)
__ANYWARP_COMPLEX(cuDoubleComplex, double, )
#undef __ANYWARP_COMPLEX

__ANYWARP_HOST_DEVICE cuComplex make_cuComplex(float __re, float __im) { return make_float2(__re, __im); }
__ANYWARP_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) {
  return make_double2(__a.x, __a.y);
}
__ANYWARP_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) {
  return make_float2((float)__a.x, (float)__a.y);
}

#endif
