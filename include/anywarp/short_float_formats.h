/* What the floats of 8 and 16 bits share: rounding to them. Any host compiler can use this header. */
#ifndef __ANYWARP_SHORT_FLOAT_FORMATS_H__
#define __ANYWARP_SHORT_FLOAT_FORMATS_H__

#include <limits.h>
#include <math.h>

#include "../vector_types.h"

#define __ANYWARP_MEMBER __host__ __device__ __ANYWARP_INLINE

enum __anywarp_rounding { __anywarp_rn, __anywarp_rz, __anywarp_ru, __anywarp_rd };

__ANYWARP_HOST_DEVICE double __anywarp_round_whole(double __x, __anywarp_rounding __mode) {
  return __mode == __anywarp_rn   ? rint(__x)
         : __mode == __anywarp_rz ? trunc(__x)
         : __mode == __anywarp_ru ? ceil(__x)
                                  : floor(__x);
}

/* Where a double cannot hold the value, these give the odd neighbour, which rounds to a short float just as
   the value would. */
template <class __T>
__ANYWARP_HOST_DEVICE double __anywarp_odd_double(__T __x) {
  const bool __is_exact = sizeof(__T) < 8 || fabs(static_cast<double>(__x)) < 9007199254740992.0;
  return static_cast<double>(__is_exact ? __x : static_cast<__T>((__x | ((__x & 2047) + 2047)) >> 11 << 11));
}
__ANYWARP_HOST_DEVICE double __anywarp_odd_double(double __x) { return __x; }
__ANYWARP_HOST_DEVICE float __anywarp_odd_double(float __x) { return __x; }
__ANYWARP_HOST_DEVICE double __anywarp_odd_sum(double __a, double __b) {
  const double __sum = __a + __b, __part = __sum - __a, __error = (__a - (__sum - __part)) + (__b - __part);
  int __exponent = 0;
  if (!(fabs(__error) > 0) || fmod(ldexp(frexp(__sum, &__exponent), 53), 2.0) != 0) return __sum;
  return nextafter(__sum, __error * HUGE_VAL);
}

/* A NaN becomes 0, or the top bit of a 64-bit type. */
template <class __T>
__ANYWARP_HOST_DEVICE __T __anywarp_saturate_whole(float __whole, __T __least, __T __most) {
  if (__whole != __whole) return sizeof(__T) == 8 ? static_cast<__T>(LLONG_MIN) : 0;
  if (__whole <= static_cast<float>(__least)) return __least;
  return __whole >= static_cast<float>(__most) ? __most : static_cast<__T>(__whole);
}

/* Encodes and decodes with ordinary arithmetic. `__Top` is the code that follows the largest finite value. */
template <int __Bits, int __Fraction, int __Top>
struct __anywarp_format {
  enum {
    __sign = 1 << (__Bits - 1),
    __unit = 1 << __Fraction,
    __least_exponent = 2 - (1 << (__Bits - __Fraction - 2)),
    __top = __Top
  };

  static __ANYWARP_MEMBER unsigned short __encode(double __x, __anywarp_rounding __mode) {
    if (__x != __x) return __sign - 1;
    const int __sign_bit = copysign(1.0, __x) < 0 ? __sign : 0;
    if (fabs(__x) == HUGE_VAL) return static_cast<unsigned short>(__sign_bit | __Top);
    const int __exponent = fabs(__x) < ldexp(1.0, __least_exponent) ? __least_exponent : ilogb(__x);
    const double __significand = fabs(__anywarp_round_whole(ldexp(__x, __Fraction - __exponent), __mode));
    const int __size = (__exponent - __least_exponent) * __unit + static_cast<int>(__significand);
    const bool __rounds_away = __anywarp_round_whole(copysign(0.75, __x), __mode) != 0;
    return static_cast<unsigned short>(__sign_bit | (__size < __Top  ? __size
                                                     : __rounds_away ? __Top
                                                                     : __Top - 1));
  }

  static __ANYWARP_MEMBER float __decode(unsigned __bits) {
    const int __size = static_cast<int>(__bits & (__sign - 1)), __field = __size >> __Fraction;
    if (__size > __Top || __size == __sign - 1) return NAN;
    const int __steps = __field == 0 ? 0 : __field - 1;
    const float __value = __size == __Top ? HUGE_VALF
                                          : ldexpf(static_cast<float>(__size - __steps * __unit),
                                                   __steps + __least_exponent - __Fraction);
    return __bits & __sign ? -__value : __value;
  }
};

#ifdef __CUDA_ARCH__
#define __ANYWARP_CVT(type, from, reg)                                 \
  unsigned short __bits;                                               \
  if (__mode == __anywarp_rn)                                          \
    asm("cvt.rn." type "." from " %0, %1;" : "=h"(__bits) : reg(__x)); \
  else if (__mode == __anywarp_rz)                                     \
    asm("cvt.rz." type "." from " %0, %1;" : "=h"(__bits) : reg(__x)); \
  else if (__mode == __anywarp_ru)                                     \
    asm("cvt.rp." type "." from " %0, %1;" : "=h"(__bits) : reg(__x)); \
  else                                                                 \
    asm("cvt.rm." type "." from " %0, %1;" : "=h"(__bits) : reg(__x)); \
  return __bits
#else
#define __ANYWARP_CVT(type, from, reg) return __encode(__x, __mode)
#endif
#define __ANYWARP_ROUNDINGS(type)                                                         \
  static __ANYWARP_MEMBER unsigned short __round(float __x, __anywarp_rounding __mode) {  \
    __ANYWARP_CVT(type, "f32", "f");                                                      \
  }                                                                                       \
  static __ANYWARP_MEMBER unsigned short __round(double __x, __anywarp_rounding __mode) { \
    __ANYWARP_CVT(type, "f64", "d");                                                      \
  }

/* __operand gives a value in which one +, - or * and then __nearest are correctly rounded. */
struct __anywarp_f16 : __anywarp_format<16, 10, 0x7c00> {
  __ANYWARP_ROUNDINGS("f16")
/* -ftz is for floats alone, but clang would apply it to _Float16 too. */
#if defined(__CUDA_ARCH__) && defined(__ANYWARP_FTZ__)
  static __ANYWARP_MEMBER float __operand(unsigned short __bits) {
    float __value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(__value) : "h"(__bits));
    return __value;
  }
  template <class __T>
  static __ANYWARP_MEMBER unsigned short __nearest(__T __x) {
    return __round(__anywarp_odd_double(__x), __anywarp_rn);
  }
  static __ANYWARP_MEMBER unsigned short __fused(unsigned short __a, unsigned short __b, unsigned short __c) {
    asm("fma.rn.f16 %0, %1, %2, %0;" : "+h"(__c) : "h"(__a), "h"(__b));
    return __c;
  }
#elif defined(__CUDA_ARCH__)
  static __ANYWARP_MEMBER _Float16 __operand(unsigned short __bits) {
    return __builtin_bit_cast(_Float16, __bits);
  }
  template <class __T>
  static __ANYWARP_MEMBER unsigned short __nearest(__T __x) {
    return __builtin_bit_cast(unsigned short, static_cast<_Float16>(__x));
  }
  static __ANYWARP_MEMBER unsigned short __fused(unsigned short __a, unsigned short __b, unsigned short __c) {
    return __nearest(__builtin_elementwise_fma(__operand(__a), __operand(__b), __operand(__c)));
  }
#else
  static __ANYWARP_MEMBER double __operand(unsigned short __bits) { return __decode(__bits); }
  template <class __T>
  static __ANYWARP_MEMBER unsigned short __nearest(__T __x) {
    return __encode(static_cast<double>(__x), __anywarp_rn);
  }
  static __ANYWARP_MEMBER unsigned short __fused(unsigned short __a, unsigned short __b, unsigned short __c) {
    return __nearest(__anywarp_odd_sum(__operand(__a) * __operand(__b), __operand(__c)));
  }
#endif
};

struct __anywarp_bf16 : __anywarp_format<16, 7, 0x7f80> {
  __ANYWARP_ROUNDINGS("bf16")
  template <class __T>
  static __ANYWARP_MEMBER unsigned short __nearest(__T __x) {
    return __round(__anywarp_odd_double(__x), __anywarp_rn);
  }
#ifdef __CUDA_ARCH__
  static __ANYWARP_MEMBER float __operand(unsigned short __bits) {
    return __builtin_bit_cast(float, unsigned{__bits} << 16);
  }
  static __ANYWARP_MEMBER unsigned short __fused(unsigned short __a, unsigned short __b, unsigned short __c) {
    asm("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(__c) : "h"(__a), "h"(__b));
    return __c;
  }
#else
  static __ANYWARP_MEMBER double __operand(unsigned short __bits) { return __decode(__bits); }
  static __ANYWARP_MEMBER unsigned short __fused(unsigned short __a, unsigned short __b, unsigned short __c) {
    return __nearest(__anywarp_odd_sum(__operand(__a) * __operand(__b), __operand(__c)));
  }
#endif
};

#undef __ANYWARP_ROUNDINGS
#undef __ANYWARP_CVT

#endif
