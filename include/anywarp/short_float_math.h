/* Arithmetic, comparisons, math, shuffles and atomics of a 16-bit float. Part of short_float.h. */

/* Arithmetic */

#define __ANYWARP_VALUE(h) __FORMAT::__operand(__ANYWARP_BITS(h))
#define __ANYWARP_ROUND(value) __ANYWARP_OF_BITS(__FORMAT::__nearest(value))
#if defined(__clang__) || defined(__CUDA__)
#define __ANYWARP_UNFUSED _Pragma("clang fp contract(off)")
#else
#define __ANYWARP_UNFUSED
#endif

/* Each defines a function of __SHORT, and its counterpart for __PAIR. */
#define __ANYWARP_UNARY(SPACE, name, name2, ...)          \
  SPACE __SHORT name(__SHORT __a) { return __VA_ARGS__; } \
  SPACE __PAIR name2(__PAIR __a) { return __PAIR(name(__a.x), name(__a.y)); }
#define __ANYWARP_BINARY(name, name2, ...)                                      \
  __ANYWARP_HOST_DEVICE __SHORT name(__SHORT __a, __SHORT __b) { __VA_ARGS__; } \
  __ANYWARP_HOST_DEVICE __PAIR name2(__PAIR __a, __PAIR __b) {                  \
    return __PAIR(name(__a.x, __b.x), name(__a.y, __b.y));                      \
  }
#define __ANYWARP_TERNARY(name, name2, ...)                                                         \
  __ANYWARP_HOST_DEVICE __SHORT name(__SHORT __a, __SHORT __b, __SHORT __c) { return __VA_ARGS__; } \
  __ANYWARP_HOST_DEVICE __PAIR name2(__PAIR __a, __PAIR __b, __PAIR __c) {                          \
    return __PAIR(name(__a.x, __b.x, __c.x), name(__a.y, __b.y, __c.y));                            \
  }

__ANYWARP_HOST_DEVICE bool __hisnan(__SHORT __a) { return (__ANYWARP_BITS(__a) & 0x7fff) > __FORMAT::__top; }
__ANYWARP_HOST_DEVICE int __hisinf(__SHORT __a) {
  return (__ANYWARP_BITS(__a) == __FORMAT::__top) - (__ANYWARP_BITS(__a) == (0x8000 | __FORMAT::__top));
}
__ANYWARP_HOST_DEVICE __PAIR __hisnan2(__PAIR __a) {
  return __NAME(__floats2, 2_rn)(__hisnan(__a.x), __hisnan(__a.y));
}

__ANYWARP_HOST_DEVICE __SHORT __anywarp_saturate(__SHORT __a) {
  return __ANYWARP_FLOAT(__a) > 1   ? __ANYWARP_OF_BITS(__ANYWARP_ONE)
         : __ANYWARP_FLOAT(__a) > 0 ? __a
                                    : __ANYWARP_OF_BITS(0);
}

/* Orders -0 before +0. */
__ANYWARP_HOST_DEVICE int __anywarp_rank(__SHORT __a) {
  return __NAME(__, _as_short)(__a) < 0 ? __NAME(__, _as_short)(__a) ^ 0x7fff : __NAME(__, _as_short)(__a);
}

#define __ANYWARP_ARITHMETIC(name, op)                                                                     \
  __ANYWARP_BINARY(name, name##2, return __ANYWARP_ROUND(__ANYWARP_VALUE(__a) op __ANYWARP_VALUE(__b)))    \
  __ANYWARP_BINARY(name##_rn, name##2_rn,                                                                  \
                   __ANYWARP_UNFUSED return __ANYWARP_ROUND(__ANYWARP_VALUE(__a) op __ANYWARP_VALUE(__b))) \
  __ANYWARP_BINARY(name##_sat, name##2_sat, return __anywarp_saturate(name##_rn(__a, __b)))
#define __ANYWARP_EXTREME(name, op)                                                                \
  __ANYWARP_BINARY(name##_nan, name##2_nan,                                                        \
                   return __hisnan(__a) || __hisnan(__b)               ? __ANYWARP_OF_BITS(0x7fff) \
                          : __anywarp_rank(__a) op __anywarp_rank(__b) ? __a                       \
                                                                       : __b)                      \
  __ANYWARP_BINARY(name, name##2, return name##_nan(__hisnan(__a) ? __b : __a, __hisnan(__b) ? __a : __b))
__ANYWARP_ARITHMETIC(__hadd, +)
__ANYWARP_ARITHMETIC(__hsub, -)
__ANYWARP_ARITHMETIC(__hmul, *)
__ANYWARP_EXTREME(__hmin, <)
__ANYWARP_EXTREME(__hmax, >)
__ANYWARP_BINARY(__hdiv, __h2div, return __ANYWARP_OF_FLOAT(__ANYWARP_FLOAT(__a) / __ANYWARP_FLOAT(__b)))
__ANYWARP_UNARY(__ANYWARP_HOST_DEVICE, __hneg, __hneg2, __ANYWARP_ROUND(-__ANYWARP_VALUE(__a)))
__ANYWARP_UNARY(__ANYWARP_HOST_DEVICE, __habs, __habs2, __ANYWARP_OF_BITS(__ANYWARP_BITS(__a) & 0x7fff))
__ANYWARP_TERNARY(__hfma, __hfma2,
                  __ANYWARP_OF_BITS(__FORMAT::__fused(__ANYWARP_BITS(__a), __ANYWARP_BITS(__b),
                                                      __ANYWARP_BITS(__c))))
__ANYWARP_TERNARY(__hfma_sat, __hfma2_sat, __anywarp_saturate(__hfma(__a, __b, __c)))
__ANYWARP_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(__a, __b, __c), __ANYWARP_OF_BITS(0)))

/* A complex multiply and add. */
__ANYWARP_HOST_DEVICE __PAIR __hcmadd(__PAIR __a, __PAIR __b, __PAIR __c) {
  return __PAIR(__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)),
                __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y)));
}

/* Comparisons. The names that end in u are also true for a NaN. */

#define __ANYWARP_COMPARISON(name, condition)                                                     \
  __ANYWARP_HOST_DEVICE bool __h##name(__SHORT __a, __SHORT __b) {                                \
    const float __x = __ANYWARP_FLOAT(__a), __y = __ANYWARP_FLOAT(__b);                           \
    return condition;                                                                             \
  }                                                                                               \
  __ANYWARP_HOST_DEVICE __PAIR __h##name##2(__PAIR __a, __PAIR __b) {                             \
    return __NAME(__floats2, 2_rn)(__h##name(__a.x, __b.x), __h##name(__a.y, __b.y));             \
  }                                                                                               \
  __ANYWARP_HOST_DEVICE bool __hb##name##2(__PAIR __a, __PAIR __b) {                              \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                                    \
  }                                                                                               \
  __ANYWARP_HOST_DEVICE unsigned __h##name##2_mask(__PAIR __a, __PAIR __b) {                      \
    return (__h##name(__a.x, __b.x) ? 0xffffu : 0) | (__h##name(__a.y, __b.y) ? 0xffff0000u : 0); \
  }
#define __ANYWARP_COMPARISONS(name, opposite, condition) \
  __ANYWARP_COMPARISON(name, condition)                  \
  __ANYWARP_COMPARISON(opposite##u, !(condition))
__ANYWARP_COMPARISONS(eq, ne, __x == __y)
__ANYWARP_COMPARISONS(ne, eq, __x<__y || __x> __y)
__ANYWARP_COMPARISONS(lt, ge, __x < __y)
__ANYWARP_COMPARISONS(le, gt, __x <= __y)
__ANYWARP_COMPARISONS(gt, le, __x > __y)
__ANYWARP_COMPARISONS(ge, lt, __x >= __y)

/* Operators */

#define __ANYWARP_OPERATOR(T, op, function)                                                      \
  __ANYWARP_HOST_DEVICE T operator op(const T& __a, const T& __b) { return function(__a, __b); } \
  __ANYWARP_HOST_DEVICE T& operator op## = (T & __a, const T& __b) { return __a = function(__a, __b); }
#define __ANYWARP_RELATION(T, op, function) \
  __ANYWARP_HOST_DEVICE bool operator op(const T& __a, const T& __b) { return function(__a, __b); }
#define __ANYWARP_STEP(T, op, one)                                            \
  __ANYWARP_HOST_DEVICE T& operator op##op(T& __a) { return __a op## = one; } \
  __ANYWARP_HOST_DEVICE T operator op##op(T& __a, int) {                      \
    const T __old = __a;                                                      \
    __a op## = one;                                                           \
    return __old;                                                             \
  }
#define __ANYWARP_OPERATORS(T, n, divide, compare, one)           \
  __ANYWARP_OPERATOR(T, +, __hadd##n)                             \
  __ANYWARP_OPERATOR(T, -, __hsub##n)                             \
  __ANYWARP_OPERATOR(T, *, __hmul##n)                             \
  __ANYWARP_OPERATOR(T, /, divide)                                \
  __ANYWARP_RELATION(T, ==, compare##eq##n)                       \
  __ANYWARP_RELATION(T, !=, compare##neu##n)                      \
  __ANYWARP_RELATION(T, <, compare##lt##n)                        \
  __ANYWARP_RELATION(T, <=, compare##le##n)                       \
  __ANYWARP_RELATION(T, >, compare##gt##n)                        \
  __ANYWARP_RELATION(T, >=, compare##ge##n)                       \
  __ANYWARP_STEP(T, +, one)                                       \
  __ANYWARP_STEP(T, -, one)                                       \
  __ANYWARP_HOST_DEVICE T operator+(const T& __a) { return __a; } \
  __ANYWARP_HOST_DEVICE T operator-(const T& __a) { return __hneg##n(__a); }
#ifndef __ANYWARP_NO_OPERATORS
__ANYWARP_OPERATORS(__SHORT, , __hdiv, __h, __ANYWARP_OF_BITS(__ANYWARP_ONE))
#endif
#ifndef __ANYWARP_NO_PAIR_OPERATORS
__ANYWARP_OPERATORS(__PAIR, 2, __h2div, __hb, __ANYWARP_TWICE(__ANYWARP_OF_BITS(__ANYWARP_ONE)))
#endif

#ifdef __CUDA__

#define __ANYWARP_HALF_MATH(name, function) \
  __ANYWARP_UNARY(__ANYWARP_DEVICE, h##name, h2##name, __ANYWARP_OF_FLOAT(function(__ANYWARP_FLOAT(__a))))
__ANYWARP_HALF_MATH(ceil, ceilf)
__ANYWARP_HALF_MATH(floor, floorf)
__ANYWARP_HALF_MATH(trunc, truncf)
__ANYWARP_HALF_MATH(rint, rintf)
__ANYWARP_HALF_MATH(rcp, __frcp_rn)
__ANYWARP_HALF_MATH(sqrt, sqrtf)
__ANYWARP_HALF_MATH(rsqrt, rsqrtf)
__ANYWARP_HALF_MATH(exp, expf)
__ANYWARP_HALF_MATH(exp2, exp2f)
__ANYWARP_HALF_MATH(exp10, exp10f)
__ANYWARP_HALF_MATH(log, logf)
__ANYWARP_HALF_MATH(log2, log2f)
__ANYWARP_HALF_MATH(log10, log10f)
__ANYWARP_HALF_MATH(sin, sinf)
__ANYWARP_HALF_MATH(cos, cosf)
__ANYWARP_HALF_MATH(tanh, tanhf)
__ANYWARP_HALF_MATH(tanh_approx, __tanhf)

#define __ANYWARP_HALF_SHUFFLE(name, Lane)                                                                   \
  __ANYWARP_DEVICE __PAIR name(unsigned __mask, __PAIR __value, Lane __lane, int __width = 32) {             \
    return __builtin_bit_cast(__PAIR, name(__mask, __builtin_bit_cast(unsigned, __value), __lane, __width)); \
  }                                                                                                          \
  __ANYWARP_DEVICE __SHORT name(unsigned __mask, __SHORT __value, Lane __lane, int __width = 32) {           \
    return name(__mask, __ANYWARP_TWICE(__value), __lane, __width).x;                                        \
  }
__ANYWARP_HALF_SHUFFLE(__shfl_sync, int)
__ANYWARP_HALF_SHUFFLE(__shfl_up_sync, unsigned)
__ANYWARP_HALF_SHUFFLE(__shfl_down_sync, unsigned)
__ANYWARP_HALF_SHUFFLE(__shfl_xor_sync, int)

#define __ANYWARP_HALF_ATOMIC(T, Bits, type, reg)                                                  \
  __ANYWARP_DEVICE T atomicAdd(T* __p, T __value) {                                                \
    Bits __bits = __builtin_bit_cast(Bits, __value);                                               \
    asm volatile("atom.add.noftz." type " %0, [%1], %0;" : "+" reg(__bits) : "l"(__p) : "memory"); \
    return __builtin_bit_cast(T, __bits);                                                          \
  }
/* Source for older architectures defines its own. */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= __ANYWARP_ATOMIC_ARCH
__ANYWARP_HALF_ATOMIC(__SHORT, unsigned short, __ANYWARP_PTX_TYPE, "h")
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= __ANYWARP_PAIR_ATOMIC_ARCH
__ANYWARP_HALF_ATOMIC(__PAIR, unsigned, __ANYWARP_PTX_TYPE "x2", "r")
#endif

#endif

#undef __ANYWARP_HALF_ATOMIC
#undef __ANYWARP_HALF_SHUFFLE
#undef __ANYWARP_HALF_MATH
#undef __ANYWARP_OPERATORS
#undef __ANYWARP_STEP
#undef __ANYWARP_RELATION
#undef __ANYWARP_OPERATOR
#undef __ANYWARP_COMPARISONS
#undef __ANYWARP_COMPARISON
#undef __ANYWARP_EXTREME
#undef __ANYWARP_ARITHMETIC
#undef __ANYWARP_TERNARY
#undef __ANYWARP_BINARY
#undef __ANYWARP_UNARY
#undef __ANYWARP_UNFUSED
#undef __ANYWARP_ROUND
#undef __ANYWARP_VALUE
