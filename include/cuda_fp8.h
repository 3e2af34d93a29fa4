/* The 8-bit floats E4M3 and E5M2, alone, in twos and in fours. They only store values. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

/* E4M3 has no infinity, and overflows to its NaN. */
typedef __anywarp_format<8, 3, 0x7f> __anywarp_e4m3;
typedef __anywarp_format<8, 2, 0x7c> __anywarp_e5m2;

template <class __Format>
__ANYWARP_HOST_DEVICE __nv_fp8_storage_t __anywarp_to_fp8(double __x, __nv_saturation_t __saturation) {
  const int __bits = __Format::__encode(__x, __anywarp_rn);
  const bool __overflows = __x == __x && (__bits & 0x7f) == __Format::__top;
  return static_cast<__nv_fp8_storage_t>(__overflows && __saturation == __NV_SATFINITE ? __bits - 1 : __bits);
}

__ANYWARP_HOST_DEVICE float __anywarp_fp8_to_float(unsigned __bits, __nv_fp8_interpretation_t __kind) {
  return __kind == __NV_E4M3 ? __anywarp_e4m3::__decode(__bits & 0xff)
                             : __anywarp_e5m2::__decode(__bits & 0xff);
}

#define __ANYWARP_TO_FP8(name, T, name2, T2, value, first, second)                                         \
  __ANYWARP_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T __x, __nv_saturation_t __saturation, \
                                                                    __nv_fp8_interpretation_t __kind) {    \
    return __kind == __NV_E4M3 ? __anywarp_to_fp8<__anywarp_e4m3>(value, __saturation)                     \
                               : __anywarp_to_fp8<__anywarp_e5m2>(value, __saturation);                    \
  }                                                                                                        \
  __ANYWARP_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##name2##_to_fp8x2(                                  \
      T2 __v, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __kind) {                          \
    return static_cast<__nv_fp8x2_storage_t>(__nv_cvt_##name##_to_fp8(first, __saturation, __kind) |       \
                                             __nv_cvt_##name##_to_fp8(second, __saturation, __kind) << 8); \
  }
__ANYWARP_TO_FP8(double, double, double2, double2, __x, __v.x, __v.y)
__ANYWARP_TO_FP8(float, float, float2, float2, __x, __v.x, __v.y)
__ANYWARP_TO_FP8(halfraw, __half_raw, halfraw2, __half2_raw, __half2float(__x), __half_raw{__v.x},
                 __half_raw{__v.y})
__ANYWARP_TO_FP8(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw, __bfloat162float(__x),
                 __nv_bfloat16_raw{__v.x}, __nv_bfloat16_raw{__v.y})
#undef __ANYWARP_TO_FP8

__ANYWARP_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __x,
                                                         __nv_fp8_interpretation_t __kind) {
  return __float2half(__anywarp_fp8_to_float(__x, __kind)).operator __half_raw();
}
__ANYWARP_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __x,
                                                             __nv_fp8_interpretation_t __kind) {
  return __floats2half2_rn(__anywarp_fp8_to_float(__x, __kind), __anywarp_fp8_to_float(__x >> 8, __kind));
}

/* The constructors saturate. */
#define __ANYWARP_FP8_INTEGER(Name, T, least, most)                                 \
  explicit __ANYWARP_MEMBER Name(T __value) : Name(static_cast<double>(__value)) {} \
  explicit __ANYWARP_MEMBER operator T() const {                                    \
    return __anywarp_saturate_whole<T>(truncf(operator float()), least, most);      \
  }

#define __ANYWARP_FP8(Name, kind)                                                                           \
  struct Name {                                                                                             \
    __nv_fp8_storage_t __x;                                                                                 \
    Name() = default;                                                                                       \
    explicit __ANYWARP_MEMBER Name(double __value)                                                          \
        : __x(__nv_cvt_double_to_fp8(__value, __NV_SATFINITE, kind)) {}                                     \
    explicit __ANYWARP_MEMBER Name(float __value) : Name(static_cast<double>(__value)) {}                   \
    explicit __ANYWARP_MEMBER Name(__half __value) : Name(__half2float(__value)) {}                         \
    explicit __ANYWARP_MEMBER Name(__nv_bfloat16 __value) : Name(__bfloat162float(__value)) {}              \
    explicit __ANYWARP_MEMBER operator float() const { return __anywarp_fp8_to_float(__x, kind); }          \
    explicit __ANYWARP_MEMBER operator double() const { return operator float(); }                          \
    explicit __ANYWARP_MEMBER operator __half() const { return __float2half(operator float()); }            \
    explicit __ANYWARP_MEMBER operator __nv_bfloat16() const { return __float2bfloat16(operator float()); } \
    explicit __ANYWARP_MEMBER operator bool() const { return (__x & 0x7f) != 0; }                           \
    __ANYWARP_FP8_INTEGER(Name, char, CHAR_MIN, CHAR_MAX)                                                   \
    __ANYWARP_FP8_INTEGER(Name, signed char, SCHAR_MIN, SCHAR_MAX)                                          \
    __ANYWARP_FP8_INTEGER(Name, unsigned char, 0, UCHAR_MAX)                                                \
    __ANYWARP_FP8_INTEGER(Name, short, SHRT_MIN, SHRT_MAX)                                                  \
    __ANYWARP_FP8_INTEGER(Name, unsigned short, 0, USHRT_MAX)                                               \
    __ANYWARP_FP8_INTEGER(Name, int, INT_MIN, INT_MAX)                                                      \
    __ANYWARP_FP8_INTEGER(Name, unsigned, 0, UINT_MAX)                                                      \
    __ANYWARP_FP8_INTEGER(Name, long, LONG_MIN, LONG_MAX)                                                   \
    __ANYWARP_FP8_INTEGER(Name, unsigned long, 0, ULONG_MAX)                                                \
    __ANYWARP_FP8_INTEGER(Name, long long, LLONG_MIN, LLONG_MAX)                                            \
    __ANYWARP_FP8_INTEGER(Name, unsigned long long, 0, ULLONG_MAX)                                          \
  };

#define __ANYWARP_FP8X2(Name, kind)                                                                      \
  struct Name {                                                                                          \
    __nv_fp8x2_storage_t __x;                                                                            \
    Name() = default;                                                                                    \
    explicit __ANYWARP_MEMBER Name(double2 __v)                                                          \
        : __x(__nv_cvt_double2_to_fp8x2(__v, __NV_SATFINITE, kind)) {}                                   \
    explicit __ANYWARP_MEMBER Name(float2 __v) : Name(double2{__v.x, __v.y}) {}                          \
    explicit __ANYWARP_MEMBER Name(__half2 __v) : Name(__half22float2(__v)) {}                           \
    explicit __ANYWARP_MEMBER Name(__nv_bfloat162 __v) : Name(__bfloat1622float2(__v)) {}                \
    explicit __ANYWARP_MEMBER operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, kind); } \
    explicit __ANYWARP_MEMBER operator float2() const { return __half22float2(operator __half2()); }     \
  };

#define __ANYWARP_FP8X4(Name, Two, kind)                                                               \
  struct Name {                                                                                        \
    __nv_fp8x4_storage_t __x;                                                                          \
    Name() = default;                                                                                  \
    explicit __ANYWARP_MEMBER Name(double4 __v)                                                        \
        : Name(Two(double2{__v.x, __v.y}), Two(double2{__v.z, __v.w})) {}                              \
    explicit __ANYWARP_MEMBER Name(float4 __v) : Name(double4{__v.x, __v.y, __v.z, __v.w}) {}          \
    explicit __ANYWARP_MEMBER Name(__half2 __low, __half2 __high) : Name(Two(__low), Two(__high)) {}   \
    explicit __ANYWARP_MEMBER Name(__nv_bfloat162 __low, __nv_bfloat162 __high)                        \
        : Name(Two(__low), Two(__high)) {}                                                             \
    explicit __ANYWARP_MEMBER operator float4() const {                                                \
      return float4{__anywarp_fp8_to_float(__x, kind), __anywarp_fp8_to_float(__x >> 8, kind),         \
                    __anywarp_fp8_to_float(__x >> 16, kind), __anywarp_fp8_to_float(__x >> 24, kind)}; \
    }                                                                                                  \
                                                                                                       \
   private:                                                                                            \
    __ANYWARP_MEMBER Name(Two __low, Two __high)                                                       \
        : __x(__low.__x | static_cast<unsigned>(__high.__x) << 16) {}                                  \
  };

__ANYWARP_FP8(__nv_fp8_e4m3, __NV_E4M3)
__ANYWARP_FP8(__nv_fp8_e5m2, __NV_E5M2)
__ANYWARP_FP8X2(__nv_fp8x2_e4m3, __NV_E4M3)
__ANYWARP_FP8X2(__nv_fp8x2_e5m2, __NV_E5M2)
__ANYWARP_FP8X4(__nv_fp8x4_e4m3, __nv_fp8x2_e4m3, __NV_E4M3)
__ANYWARP_FP8X4(__nv_fp8x4_e5m2, __nv_fp8x2_e5m2, __NV_E5M2)

#undef __ANYWARP_FP8X4
#undef __ANYWARP_FP8X2
#undef __ANYWARP_FP8
#undef __ANYWARP_FP8_INTEGER

#endif
#endif
