/* make_float4 and the other constructors of the vector types. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __ANYWARP_MAKE(name, parameters, ...)         \
  __ANYWARP_HOST_DEVICE name make_##name parameters { \
    const name __result = {__VA_ARGS__};              \
    return __result;                                  \
  }
#define __ANYWARP_MAKE4(name, T) __ANYWARP_MAKE(name, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)
#define __ANYWARP_MAKERS(name, T)                               \
  __ANYWARP_MAKE(name##1, (T __x), __x)                         \
  __ANYWARP_MAKE(name##2, (T __x, T __y), __x, __y)             \
  __ANYWARP_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z) \
  __ANYWARP_MAKE4(name##4, T)
#define __ANYWARP_ALIGNED_MAKERS(name, T) __ANYWARP_MAKE4(name##4_16a, T) __ANYWARP_MAKE4(name##4_32a, T)

__ANYWARP_FOR_EACH_VECTOR_ELEMENT(__ANYWARP_MAKERS)
__ANYWARP_FOR_EACH_WIDE_VECTOR_ELEMENT(__ANYWARP_ALIGNED_MAKERS)

#undef __ANYWARP_ALIGNED_MAKERS
#undef __ANYWARP_MAKERS
#undef __ANYWARP_MAKE4
#undef __ANYWARP_MAKE

#endif
