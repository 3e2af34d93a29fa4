/* Half precision: __half and __half2. Any host compiler can use this header. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_types.h"

typedef struct __align__(2) __half_raw {
  unsigned short x;
} __half_raw;

typedef struct __align__(4) __half2_raw {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

#include "anywarp/short_float_formats.h"

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#define __SHORT __half
#define __PAIR __half2
#define __RAW __half_raw
#define __RAW2 __half2_raw
#define __FORMAT __anywarp_f16
#define __NAME(before, after) before##half##after
#define __ANYWARP_TWICE __half2half2
#define __ANYWARP_ONE 0x3c00
#define __ANYWARP_PTX_TYPE "f16"
#define __ANYWARP_ATOMIC_ARCH 700
#define __ANYWARP_PAIR_ATOMIC_ARCH 600
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __ANYWARP_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __ANYWARP_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __ANYWARP_NO_PAIR_OPERATORS
#endif
#include "anywarp/short_float.h"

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
