// libdevice: the math library and the intrinsics, under the names that compilers of other languages call.
#include <anywarp/device_libc.h>
#include <anywarp/float_intrinsics.h>
#include <anywarp/integer_intrinsics.h>

#define EXPORT(Result, name) extern "C" __device__ Result __nv_##name

// The result and the parameters of a function.
template <int kIndex, typename Result, typename... Parameters>
__type_pack_element<kIndex, Result, Parameters...> part_of(Result (*)(Parameters...));
#define PART(index, Type) decltype(part_of<index>(static_cast<Type*>(nullptr)))

// clang-format off
#define FORWARD_1(name, Type, function) EXPORT(PART(0, Type), name)(PART(1, Type) a) { return function(a); }
#define FORWARD_2(name, Type, function) \
  EXPORT(PART(0, Type), name)(PART(1, Type) a, PART(2, Type) b) { return function(a, b); }
#define FORWARD_3(name, Type, function) \
  EXPORT(PART(0, Type), name)(PART(1, Type) a, PART(2, Type) b, PART(3, Type) c) { return function(a, b, c); }
#define FORWARD_4(name, Type, function)                                                           \
  EXPORT(PART(0, Type), name)(PART(1, Type) a, PART(2, Type) b, PART(3, Type) c, PART(4, Type) d) { \
    return function(a, b, c, d);                                                                  \
  }
#define FIFTH(a, b, c, d, e, ...) e
#define FORWARD_FOR(...) FIFTH(__VA_ARGS__, FORWARD_4, FORWARD_3, FORWARD_2, FORWARD_1, )
#define FORWARD(result, name, parameters) \
  using name##_type = result parameters;  \
  FORWARD_FOR parameters (name, name##_type, name)

#define __T double
#define __ANYWARP_MATH FORWARD
#include <anywarp/math_functions.def>
#undef __ANYWARP_MATH
#undef __T
#define __T float
#define __ANYWARP_MATH(result, name, parameters) FORWARD(result, name##f, parameters)
#include <anywarp/math_functions.def>

#define INTRINSIC(count, name) FORWARD_##count(name, decltype(__##name), __##name)
#define FAST(count, name) FORWARD_##count(fast_##name, decltype(__##name), __##name)
#define CONVERSIONS(type, mode)                                     \
  INTRINSIC(1, float2##type##mode) INTRINSIC(1, double2##type##mode) \
  INTRINSIC(1, type##2float##mode) INTRINSIC(1, type##2double##mode)
#define ROUNDED(mode)                                                                                   \
  INTRINSIC(2, fadd##mode) INTRINSIC(2, fsub##mode) INTRINSIC(2, fmul##mode) INTRINSIC(2, fdiv##mode)   \
  INTRINSIC(2, dadd##mode) INTRINSIC(2, dsub##mode) INTRINSIC(2, dmul##mode) INTRINSIC(2, ddiv##mode)   \
  INTRINSIC(1, frcp##mode) INTRINSIC(1, fsqrt##mode) INTRINSIC(1, drcp##mode) INTRINSIC(1, dsqrt##mode) \
  INTRINSIC(3, fmaf##mode) INTRINSIC(3, fmaf_ieee##mode) INTRINSIC(3, fma##mode)                        \
  INTRINSIC(1, double2float##mode)                                                                      \
  CONVERSIONS(int, mode) CONVERSIONS(uint, mode) CONVERSIONS(ll, mode) CONVERSIONS(ull, mode)

ROUNDED(_rn) ROUNDED(_rz) ROUNDED(_ru) ROUNDED(_rd)
FAST(1, sinf) FAST(1, cosf) FAST(1, tanf) FAST(1, tanhf) FAST(3, sincosf) FAST(1, expf) FAST(1, exp10f)
FAST(1, logf) FAST(1, log2f) FAST(1, log10f) FAST(2, powf) FAST(2, fdividef)
INTRINSIC(1, saturatef) INTRINSIC(1, frsqrt_rn)
INTRINSIC(1, float_as_int) INTRINSIC(1, float_as_uint) INTRINSIC(1, int_as_float) INTRINSIC(1, uint_as_float)
INTRINSIC(1, double_as_longlong) INTRINSIC(1, longlong_as_double)
INTRINSIC(1, double2hiint) INTRINSIC(1, double2loint) INTRINSIC(2, hiloint2double)
INTRINSIC(1, brev) INTRINSIC(1, brevll) INTRINSIC(1, clz) INTRINSIC(1, clzll) INTRINSIC(1, ffs) INTRINSIC(1, ffsll)
INTRINSIC(1, popc) INTRINSIC(1, popcll) INTRINSIC(3, byte_perm) INTRINSIC(3, sad) INTRINSIC(3, usad)
INTRINSIC(2, mul24) INTRINSIC(2, umul24) INTRINSIC(2, mulhi) INTRINSIC(2, umulhi) INTRINSIC(2, mul64hi)
INTRINSIC(2, umul64hi) INTRINSIC(2, hadd) INTRINSIC(2, uhadd) INTRINSIC(2, rhadd) INTRINSIC(2, urhadd)

#define ORDER(prefix, T)                                     \
  EXPORT(T, prefix##min)(T a, T b) { return a < b ? a : b; } \
  EXPORT(T, prefix##max)(T a, T b) { return a < b ? b : a; }
ORDER(, int) ORDER(u, unsigned) ORDER(ll, long long) ORDER(ull, unsigned long long)

EXPORT(int, abs)(int x) { return abs(x); }
EXPORT(long long, llabs)(long long x) { return llabs(x); }
EXPORT(int, finitef)(float x) { return __builtin_isfinite(x); }
EXPORT(int, isfinited)(double x) { return __builtin_isfinite(x); }
EXPORT(int, isinff)(float x) { return __builtin_isinf(x); }
EXPORT(int, isinfd)(double x) { return __builtin_isinf(x); }
EXPORT(int, isnanf)(float x) { return __builtin_isnan(x); }
EXPORT(int, isnand)(double x) { return __builtin_isnan(x); }
EXPORT(int, signbitf)(float x) { return __float_as_int(x) < 0; }
EXPORT(int, signbitd)(double x) { return __double_as_longlong(x) < 0; }
EXPORT(double, powi)(double x, int power) { return pow(x, static_cast<double>(power)); }
EXPORT(float, powif)(float x, int power) { return static_cast<float>(__nv_powi(x, power)); }
EXPORT(float, half2float)(unsigned short x) { return __builtin_bit_cast(_Float16, x); }
EXPORT(unsigned short, float2half_rn)(float x) { return __builtin_bit_cast(unsigned short, static_cast<_Float16>(x)); }
// clang-format on
