/* The upper half of a float: __nv_bfloat16 and __nv_bfloat162. Any host compiler can use this header. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus

#include "anywarp/short_float_formats.h"

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#define __SHORT __nv_bfloat16
#define __PAIR __nv_bfloat162
#define __RAW __nv_bfloat16_raw
#define __RAW2 __nv_bfloat162_raw
#define __FORMAT __anywarp_bf16
#define __NAME(before, after) before##bfloat16##after
#define __ANYWARP_TWICE __bfloat162bfloat162
#define __ANYWARP_ONE 0x3f80
#define __ANYWARP_PTX_TYPE "bf16"
#define __ANYWARP_ATOMIC_ARCH 800
#define __ANYWARP_PAIR_ATOMIC_ARCH 800
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __ANYWARP_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __ANYWARP_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __ANYWARP_NO_PAIR_OPERATORS
#endif
#include "anywarp/short_float.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#endif
#endif
