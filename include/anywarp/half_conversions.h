/* Conversions to and from __half, and moves between the halves of a __half2. */
#ifndef __ANYWARP_HALF_CONVERSIONS_H__
#define __ANYWARP_HALF_CONVERSIONS_H__

#include <limits.h>

#include "half_types.h"

#define __ANYWARP_DEFINE(Result, name, parameters, ...) \
  __ANYWARP_HOST_DEVICE Result name parameters { return __VA_ARGS__; }

__ANYWARP_DEFINE(__half, __ushort_as_half, (unsigned short __bits), __half_raw{__bits})
__ANYWARP_DEFINE(__half, __short_as_half, (short __bits), __half_raw{static_cast<unsigned short>(__bits)})
__ANYWARP_DEFINE(unsigned short, __half_as_ushort, (__half __h), __h.operator __half_raw().x)
__ANYWARP_DEFINE(short, __half_as_short, (__half __h), static_cast<short>(__half_as_ushort(__h)))

__ANYWARP_DEFINE(float, __half2float, (__half __h), __anywarp_half_to_float(__half_as_ushort(__h)))
__ANYWARP_DEFINE(__half, __float2half, (float __x), __ushort_as_half(__anywarp_nearest_half(__x)))
__ANYWARP_DEFINE(__half, __float2half_rn, (float __x), __float2half(__x))
__ANYWARP_DEFINE(__half, __double2half, (double __x), __ushort_as_half(__anywarp_nearest_half(__x)))

#ifdef __CUDA_ARCH__
#define __ANYWARP_DIRECTED(name, ptx, round)                      \
  __ANYWARP_HOST_DEVICE __half name(float __x) {                  \
    unsigned short __bits;                                        \
    asm("cvt." ptx ".f16.f32 %0, %1;" : "=h"(__bits) : "f"(__x)); \
    return __ushort_as_half(__bits);                              \
  }
#else
#define __ANYWARP_DIRECTED(name, ptx, round) \
  __ANYWARP_DEFINE(__half, name, (float __x), __ushort_as_half(__anywarp_round_to_half(__x, round)))
#endif
__ANYWARP_DIRECTED(__float2half_rz, "rz", trunc)
__ANYWARP_DIRECTED(__float2half_ru, "rp", ceil)
__ANYWARP_DIRECTED(__float2half_rd, "rm", floor)
#undef __ANYWARP_DIRECTED

/* A NaN becomes 0, or the top bit of a 64-bit type. */
template <class __T>
__ANYWARP_HOST_DEVICE __T __anywarp_saturate_whole(float __whole, __T __least, __T __most) {
  if (__whole != __whole) return sizeof(__T) == 8 ? static_cast<__T>(LLONG_MIN) : 0;
  if (__whole <= static_cast<float>(__least)) return __least;
  return __whole >= static_cast<float>(__most) ? __most : static_cast<__T>(__whole);
}

/* An integer that a float cannot hold exactly overflows a half anyway. */
#define __ANYWARP_INTEGER_MODE(T, name, least, most, mode, round)                                         \
  __ANYWARP_DEFINE(__half, __##name##2half_##mode, (T __x), __float2half_##mode(static_cast<float>(__x))) \
  __ANYWARP_DEFINE(T, __half2##name##_##mode, (__half __h),                                               \
                   __anywarp_saturate_whole<T>(round(__half2float(__h)), least, most))
#define __ANYWARP_INTEGER(T, name, least, most)            \
  __ANYWARP_INTEGER_MODE(T, name, least, most, rn, rintf)  \
  __ANYWARP_INTEGER_MODE(T, name, least, most, rz, truncf) \
  __ANYWARP_INTEGER_MODE(T, name, least, most, ru, ceilf)  \
  __ANYWARP_INTEGER_MODE(T, name, least, most, rd, floorf)
__ANYWARP_INTEGER(short, short, SHRT_MIN, SHRT_MAX)
__ANYWARP_INTEGER(unsigned short, ushort, 0, USHRT_MAX)
__ANYWARP_INTEGER(int, int, INT_MIN, INT_MAX)
__ANYWARP_INTEGER(unsigned, uint, 0, UINT_MAX)
__ANYWARP_INTEGER(long long, ll, LLONG_MIN, LLONG_MAX)
__ANYWARP_INTEGER(unsigned long long, ull, 0, ULLONG_MAX)
#undef __ANYWARP_INTEGER
#undef __ANYWARP_INTEGER_MODE
__ANYWARP_DEFINE(signed char, __half2char_rz, (__half __h),
                 __anywarp_saturate_whole<signed char>(truncf(__half2float(__h)), SCHAR_MIN, SCHAR_MAX))
__ANYWARP_DEFINE(unsigned char, __half2uchar_rz, (__half __h),
                 __anywarp_saturate_whole<unsigned char>(truncf(__half2float(__h)), 0, UCHAR_MAX))

__ANYWARP_DEFINE(__half2, make_half2, (__half __low, __half __high), __half2(__low, __high))
__ANYWARP_DEFINE(__half2, __halves2half2, (__half __low, __half __high), __half2(__low, __high))
__ANYWARP_DEFINE(__half2, __half2half2, (__half __h), __half2(__h, __h))
__ANYWARP_DEFINE(__half2, __float2half2_rn, (float __x), __half2half2(__float2half(__x)))
__ANYWARP_DEFINE(__half2, __floats2half2_rn, (float __low, float __high),
                 __half2(__float2half(__low), __float2half(__high)))
__ANYWARP_DEFINE(__half2, __float22half2_rn, (float2 __v), __floats2half2_rn(__v.x, __v.y))
__ANYWARP_DEFINE(float2, __half22float2, (__half2 __v), float2{__half2float(__v.x), __half2float(__v.y)})
__ANYWARP_DEFINE(__half, __low2half, (__half2 __v), __v.x)
__ANYWARP_DEFINE(__half, __high2half, (__half2 __v), __v.y)
__ANYWARP_DEFINE(float, __low2float, (__half2 __v), __half2float(__v.x))
__ANYWARP_DEFINE(float, __high2float, (__half2 __v), __half2float(__v.y))
__ANYWARP_DEFINE(__half2, __low2half2, (__half2 __v), __half2(__v.x, __v.x))
__ANYWARP_DEFINE(__half2, __high2half2, (__half2 __v), __half2(__v.y, __v.y))
__ANYWARP_DEFINE(__half2, __lowhigh2highlow, (__half2 __v), __half2(__v.y, __v.x))
__ANYWARP_DEFINE(__half2, __lows2half2, (__half2 __a, __half2 __b), __half2(__a.x, __b.x))
__ANYWARP_DEFINE(__half2, __highs2half2, (__half2 __a, __half2 __b), __half2(__a.y, __b.y))

#undef __ANYWARP_DEFINE

#endif
