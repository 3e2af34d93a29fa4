/* threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#ifndef __ANYWARP_BUILTIN_VARIABLES_H__
#define __ANYWARP_BUILTIN_VARIABLES_H__

#include "../vector_types.h"

/* Each member is a property that reads a special register. Macros would not do: host code often has its own
   variables with these names. */
#define __ANYWARP_COMPONENT(source, axis)                                                        \
  __ANYWARP_DEVICE unsigned __read_##axis() { return __nvvm_read_ptx_sreg_##source##_##axis(); } \
  __declspec(property(get = __read_##axis)) unsigned axis;

#define __ANYWARP_BUILTIN_VARIABLE(name, source)                                  \
  struct __anywarp_##name {                                                       \
    __ANYWARP_COMPONENT(source, x)                                                \
    __ANYWARP_COMPONENT(source, y)                                                \
    __ANYWARP_COMPONENT(source, z)                                                \
    __device__ __ANYWARP_INLINE operator uint3() const { return uint3{x, y, z}; } \
    __device__ __ANYWARP_INLINE operator dim3() const { return dim3(x, y, z); }   \
  };                                                                              \
  constexpr __anywarp_##name name = {};

__ANYWARP_BUILTIN_VARIABLE(threadIdx, tid)
__ANYWARP_BUILTIN_VARIABLE(blockIdx, ctaid)
__ANYWARP_BUILTIN_VARIABLE(blockDim, ntid)
__ANYWARP_BUILTIN_VARIABLE(gridDim, nctaid)

#undef __ANYWARP_BUILTIN_VARIABLE
#undef __ANYWARP_COMPONENT

constexpr int warpSize = 32;

#endif
