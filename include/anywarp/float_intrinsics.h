/* Approximate functions, arithmetic with a named rounding mode, and conversions. */
#ifndef __ANYWARP_FLOAT_INTRINSICS_H__
#define __ANYWARP_FLOAT_INTRINSICS_H__

#include "../host_defines.h"

/* The builtin for a float instruction, which follows -ftz. */
#ifdef __ANYWARP_FTZ__
#define __ANYWARP_F32(name, suffix) __nvvm_##name##_ftz##suffix
#else
#define __ANYWARP_F32(name, suffix) __nvvm_##name##suffix
#endif

__ANYWARP_DEVICE float __sinf(float __x) { return __ANYWARP_F32(sin_approx, _f)(__x); }
__ANYWARP_DEVICE float __cosf(float __x) { return __ANYWARP_F32(cos_approx, _f)(__x); }
__ANYWARP_DEVICE float __log2f(float __x) { return __ANYWARP_F32(lg2_approx, _f)(__x); }
__ANYWARP_DEVICE float __anywarp_exp2f(float __x) { return __ANYWARP_F32(ex2_approx, _f)(__x); }
__ANYWARP_DEVICE float __fdividef(float __x, float __y) { return __ANYWARP_F32(div_approx, _f)(__x, __y); }
__ANYWARP_DEVICE float __saturatef(float __x) { return __ANYWARP_F32(saturate, _f)(__x); }
__ANYWARP_DEVICE float __tanf(float __x) { return __fdividef(__sinf(__x), __cosf(__x)); }
__ANYWARP_DEVICE float __logf(float __x) { return __log2f(__x) * 0.693147182f; }
__ANYWARP_DEVICE float __log10f(float __x) { return __log2f(__x) * 0.301030010f; }
__ANYWARP_DEVICE float __expf(float __x) { return __anywarp_exp2f(__x * 1.44269502f); }
__ANYWARP_DEVICE float __exp10f(float __x) { return __anywarp_exp2f(__x * 3.32192802f); }
__ANYWARP_DEVICE float __powf(float __x, float __y) { return __anywarp_exp2f(__y * __log2f(__x)); }
__ANYWARP_DEVICE void __sincosf(float __x, float* __sine, float* __cosine) {
  *__sine = __sinf(__x);
  *__cosine = __cosf(__x);
}
__ANYWARP_DEVICE float __tanhf(float __x) {
#if __CUDA_ARCH__ >= 750
  asm("tanh.approx.f32 %0, %0;" : "+f"(__x));
  return __x;
#else
  return tanhf(__x);
#endif
}
__ANYWARP_DEVICE float __frsqrt_rn(float __x) { return static_cast<float>(rsqrt(static_cast<double>(__x))); }

#define __ANYWARP_UNARY(Result, name, T, builtin) \
  __ANYWARP_DEVICE Result name(T __x) { return builtin(__x); }
#define __ANYWARP_BINARY(T, name, builtin, y) \
  __ANYWARP_DEVICE T name(T __x, T __y) { return builtin(__x, y); }
#define __ANYWARP_TERNARY(T, name, builtin) \
  __ANYWARP_DEVICE T name(T __x, T __y, T __z) { return builtin(__x, __y, __z); }

/* CUDA and PTX name the rounding modes differently. */
#define __ANYWARP_ROUNDED(mode, ptx)                                                \
  __ANYWARP_BINARY(float, __fadd_##mode, __ANYWARP_F32(add_##ptx, _f), __y)         \
  __ANYWARP_BINARY(float, __fsub_##mode, __ANYWARP_F32(add_##ptx, _f), -__y)        \
  __ANYWARP_BINARY(float, __fmul_##mode, __ANYWARP_F32(mul_##ptx, _f), __y)         \
  __ANYWARP_BINARY(float, __fdiv_##mode, __ANYWARP_F32(div_##ptx, _f), __y)         \
  __ANYWARP_TERNARY(float, __fmaf_##mode, __ANYWARP_F32(fma_##ptx, _f))             \
  __ANYWARP_TERNARY(float, __fmaf_ieee_##mode, __nvvm_fma_##ptx##_f)                \
  __ANYWARP_UNARY(float, __frcp_##mode, float, __ANYWARP_F32(rcp_##ptx, _f))        \
  __ANYWARP_UNARY(float, __fsqrt_##mode, float, __ANYWARP_F32(sqrt_##ptx, _f))      \
  __ANYWARP_BINARY(double, __dadd_##mode, __nvvm_add_##ptx##_d, __y)                \
  __ANYWARP_BINARY(double, __dsub_##mode, __nvvm_add_##ptx##_d, -__y)               \
  __ANYWARP_BINARY(double, __dmul_##mode, __nvvm_mul_##ptx##_d, __y)                \
  __ANYWARP_BINARY(double, __ddiv_##mode, __nvvm_div_##ptx##_d, __y)                \
  __ANYWARP_TERNARY(double, __fma_##mode, __nvvm_fma_##ptx##_d)                     \
  __ANYWARP_UNARY(double, __drcp_##mode, double, __nvvm_rcp_##ptx##_d)              \
  __ANYWARP_UNARY(double, __dsqrt_##mode, double, __nvvm_sqrt_##ptx##_d)            \
  __ANYWARP_UNARY(float, __double2float_##mode, double, __ANYWARP_F32(d2f_##ptx, )) \
  __ANYWARP_CONVERSIONS(int, int, i, _##mode, _##ptx)                               \
  __ANYWARP_CONVERSIONS(unsigned, uint, ui, _##mode, _##ptx)                        \
  __ANYWARP_CONVERSIONS(long long, ll, ll, _##mode, _##ptx)                         \
  __ANYWARP_CONVERSIONS(unsigned long long, ull, ull, _##mode, _##ptx)
#define __ANYWARP_CONVERSIONS(T, name, letters, mode, ptx)                           \
  __ANYWARP_UNARY(T, __float2##name##mode, float, __ANYWARP_F32(f2##letters##ptx, )) \
  __ANYWARP_UNARY(T, __double2##name##mode, double, __nvvm_d2##letters##ptx)         \
  __ANYWARP_UNARY(float, __##name##2float##mode, T, __nvvm_##letters##2f##ptx)       \
  __ANYWARP_UNARY(double, __##name##2double##mode, T, __nvvm_##letters##2d##ptx)
__ANYWARP_ROUNDED(rn, rn)
__ANYWARP_ROUNDED(rz, rz)
__ANYWARP_ROUNDED(ru, rp)
__ANYWARP_ROUNDED(rd, rm)
#undef __ANYWARP_CONVERSIONS
#undef __ANYWARP_ROUNDED
#undef __ANYWARP_TERNARY
#undef __ANYWARP_BINARY
#undef __ANYWARP_UNARY
#undef __ANYWARP_F32

#define __ANYWARP_REINTERPRET(Result, name, T) \
  __ANYWARP_DEVICE Result name(T __x) { return __builtin_bit_cast(Result, __x); }
__ANYWARP_REINTERPRET(int, __float_as_int, float)
__ANYWARP_REINTERPRET(unsigned, __float_as_uint, float)
__ANYWARP_REINTERPRET(float, __int_as_float, int)
__ANYWARP_REINTERPRET(float, __uint_as_float, unsigned)
__ANYWARP_REINTERPRET(long long, __double_as_longlong, double)
__ANYWARP_REINTERPRET(double, __longlong_as_double, long long)
#undef __ANYWARP_REINTERPRET

__ANYWARP_DEVICE int __double2hiint(double __x) { return static_cast<int>(__double_as_longlong(__x) >> 32); }
__ANYWARP_DEVICE int __double2loint(double __x) { return static_cast<int>(__double_as_longlong(__x)); }
__ANYWARP_DEVICE double __hiloint2double(int __high, int __low) {
  return __longlong_as_double(static_cast<unsigned long long>(__high) << 32 | static_cast<unsigned>(__low));
}

#endif
