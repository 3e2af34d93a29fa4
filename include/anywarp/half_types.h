/* __half and __half2, and the rounding that makes them. Any host compiler can use this header. */
#ifndef __ANYWARP_HALF_TYPES_H__
#define __ANYWARP_HALF_TYPES_H__

#include <math.h>

#include "../vector_types.h"

typedef struct __align__(2) __half_raw {
  unsigned short x;
} __half_raw;

typedef struct __align__(4) __half2_raw {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

#ifndef __CUDA_ARCH__
/* `__round` takes a double to a whole number, in the wanted direction. */
inline unsigned short __anywarp_round_to_half(double __x, double (*__round)(double)) {
  if (__x != __x) return 0x7fff;
  const int __sign = copysign(1.0, __x) < 0 ? 0x8000 : 0;
  if (fabs(__x) == HUGE_VAL) return static_cast<unsigned short>(__sign | 0x7c00);
  /* Just under 2^16, where each direction makes its own choice between the largest half and infinity. */
  if (fabs(__x) > 65535) __x = copysign(65535.0, __x);
  const int __exponent = fabs(__x) < 1.0 / 16384 ? -14 : ilogb(__x);
  const int __significand = static_cast<int>(fabs(__round(ldexp(__x, 10 - __exponent))));
  return static_cast<unsigned short>(__sign | ((__exponent + 14) * 1024 + __significand));
}
#endif

__ANYWARP_HOST_DEVICE float __anywarp_half_to_float(unsigned short __bits) {
#ifdef __CUDA_ARCH__
  return __builtin_bit_cast(_Float16, __bits);
#else
  const int __exponent = __bits >> 10 & 31, __fraction = __bits & 1023;
  const float __size = __exponent == 31  ? (__fraction ? NAN : HUGE_VALF)
                       : __exponent == 0 ? ldexpf(static_cast<float>(__fraction), -24)
                                         : ldexpf(static_cast<float>(1024 + __fraction), __exponent - 25);
  return __bits & 0x8000 ? -__size : __size;
#endif
}

template <class __T>
__ANYWARP_HOST_DEVICE unsigned short __anywarp_nearest_half(__T __x) {
#ifdef __CUDA_ARCH__
  return __builtin_bit_cast(unsigned short, static_cast<_Float16>(__x));
#else
  return __anywarp_round_to_half(static_cast<double>(__x), rint);
#endif
}

#define __ANYWARP_MEMBER __host__ __device__ __ANYWARP_INLINE

struct __align__(2) __half {
  __half() = default;
  __ANYWARP_MEMBER constexpr __half(const __half_raw& __raw) : __x(__raw.x) {}
  __ANYWARP_MEMBER operator __half_raw() const volatile { return __half_raw{__x}; }
  __ANYWARP_MEMBER void operator=(const __half_raw& __raw) volatile { __x = __raw.x; }
  __ANYWARP_MEMBER __half& operator=(const __half_raw& __raw) { return *this = __half(__raw); }

#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __ANYWARP_FROM(T) \
  __ANYWARP_MEMBER __half(T __value) : __x(__anywarp_nearest_half(__value)) {}
  __ANYWARP_FROM(float)
  __ANYWARP_FROM(double)
  __ANYWARP_FROM(int)
  __ANYWARP_FROM(unsigned)
  __ANYWARP_FROM(long)
  __ANYWARP_FROM(unsigned long)
  __ANYWARP_FROM(long long)
  __ANYWARP_FROM(unsigned long long)
#undef __ANYWARP_FROM
  __ANYWARP_MEMBER operator float() const { return __anywarp_half_to_float(__x); }
#endif

 protected:
  unsigned short __x;
};

struct __align__(4) __half2 {
  __half x, y;

  __half2() = default;
  __ANYWARP_MEMBER constexpr __half2(const __half& __low, const __half& __high) : x(__low), y(__high) {}
  __ANYWARP_MEMBER __half2(const __half2_raw& __raw) : x(__half_raw{__raw.x}), y(__half_raw{__raw.y}) {}
  __ANYWARP_MEMBER operator __half2_raw() const {
    return __half2_raw{x.operator __half_raw().x, y.operator __half_raw().x};
  }
};

#undef __ANYWARP_MEMBER

#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif
typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half nv_half;
typedef __half2 nv_half2;

#endif
#endif
