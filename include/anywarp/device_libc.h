/* The part of the C library that device code can call, as __device__ overloads of the host's functions. They
   are declared before the standard headers, whose using-declarations then bring them into std. */
#ifndef __ANYWARP_DEVICE_LIBC_H__
#define __ANYWARP_DEVICE_LIBC_H__

#include <stddef.h>

#include "../host_defines.h"

extern "C" {
#define __ANYWARP_MATH(result, name, parameters) __device__ result name parameters noexcept;
#define __T double
#include "math_functions.def"
#undef __T
#undef __ANYWARP_MATH

#define __ANYWARP_MATH(result, name, parameters) __device__ result name##f parameters noexcept;
#define __T float
#include "math_functions.def"
#undef __T
#undef __ANYWARP_MATH

/* PTX leaves these to the device. clang turns printf into vprintf. */
__device__ int printf(const char*, ...);
__device__ int vprintf(const char*, const char*);
__device__ void* malloc(size_t) noexcept __attribute__((malloc));
__device__ void free(void*) noexcept;
__device__ void __assertfail(const char* __message, const char* __file, unsigned __line,
                             const char* __function, size_t __char_bytes);
}

/* The attribute makes this an overload of its own: with NDEBUG, CCCL declares the name for both sides. */
__ANYWARP_DEVICE void __assert_fail(const char* __message, const char* __file, unsigned __line,
                                    const char* __function) __attribute__((enable_if(true, ""))) {
  __assertfail(__message, __file, __line, __function, sizeof(char));
}

__ANYWARP_DEVICE void* memcpy(void* __to, const void* __from, size_t __bytes) {
  return __builtin_memcpy(__to, __from, __bytes);
}
__ANYWARP_DEVICE void* memset(void* __to, int __value, size_t __bytes) {
  return __builtin_memset(__to, __value, __bytes);
}

__ANYWARP_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__ANYWARP_DEVICE long clock() { return clock64(); }

/* Unsigned negation, so that the most negative value maps to itself. */
#define __ANYWARP_ABS(name, T) \
  __ANYWARP_DEVICE T name(T __x) { return __x < 0 ? 0 - static_cast<unsigned T>(__x) : __x; }
__ANYWARP_ABS(abs, int)
__ANYWARP_ABS(abs, long)
__ANYWARP_ABS(abs, long long)
__ANYWARP_ABS(labs, long)
__ANYWARP_ABS(llabs, long long)
#undef __ANYWARP_ABS

/* <cmath>'s other overloads are constexpr, and so callable on the device as they are. */
__ANYWARP_DEVICE float frexp(float __x, int* __exponent) { return frexpf(__x, __exponent); }
__ANYWARP_DEVICE float modf(float __x, float* __whole) { return modff(__x, __whole); }
__ANYWARP_DEVICE float remquo(float __x, float __y, int* __quotient) { return remquof(__x, __y, __quotient); }

#ifdef __ANYWARP_FREESTANDING__
#include "freestanding/built_in.h"
#else
/* libstdc++ 12 uses what it deprecates, and clang would warn of that in every program that calls stable_sort.
 */
#include <version>
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE == 12
#undef _GLIBCXX17_DEPRECATED
#define _GLIBCXX17_DEPRECATED
#endif

/* CUDA sources count on getting these headers. */
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

/* The helpers that clang calls to multiply and divide _Complex and std::complex values. */
#define __nv_scalbn scalbn
#define __nv_scalbnf scalbnf
#define __nv_logb logb
#define __nv_logbf logbf
#include <__clang_cuda_complex_builtins.h>
#undef __nv_scalbn
#undef __nv_scalbnf
#undef __nv_logb
#undef __nv_logbf
#endif

#endif
