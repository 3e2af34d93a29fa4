/* Defines one 16-bit float and all its functions. cuda_fp16.h and cuda_bf16.h each describe their type in the
   macros that this file ends by removing. __NAME(before, after) puts the type's word into a function's name.
 */

#define __ANYWARP_BITS __NAME(__, _as_ushort)
#define __ANYWARP_OF_BITS __NAME(__ushort_as_, )
#define __ANYWARP_FLOAT __NAME(__, 2float)
#define __ANYWARP_OF_FLOAT __NAME(__float2, )

#include "short_float_type.h"
/* This needs the type. */
#include "short_float_math.h"

#undef __SHORT
#undef __PAIR
#undef __RAW
#undef __RAW2
#undef __FORMAT
#undef __NAME
#undef __ANYWARP_TWICE
#undef __ANYWARP_ONE
#undef __ANYWARP_PTX_TYPE
#undef __ANYWARP_ATOMIC_ARCH
#undef __ANYWARP_PAIR_ATOMIC_ARCH
#undef __ANYWARP_NO_CONVERSIONS
#undef __ANYWARP_NO_OPERATORS
#undef __ANYWARP_NO_PAIR_OPERATORS
#undef __ANYWARP_BITS
#undef __ANYWARP_OF_BITS
#undef __ANYWARP_FLOAT
#undef __ANYWARP_OF_FLOAT
