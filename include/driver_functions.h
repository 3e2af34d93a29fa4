/* Constructors for the types of 3D memory. */
#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include "driver_types.h"

__ANYWARP_HOST_DEVICE cudaPitchedPtr make_cudaPitchedPtr(void* __pointer, size_t __pitch, size_t __width,
                                                         size_t __height) {
  cudaPitchedPtr __result = {__pointer, __pitch, __width, __height};
  return __result;
}

__ANYWARP_HOST_DEVICE cudaPos make_cudaPos(size_t __x, size_t __y, size_t __z) {
  cudaPos __result = {__x, __y, __z};
  return __result;
}

__ANYWARP_HOST_DEVICE cudaExtent make_cudaExtent(size_t __width, size_t __height, size_t __depth) {
  cudaExtent __result = {__width, __height, __depth};
  return __result;
}

#endif
