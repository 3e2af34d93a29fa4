/* Reads and writes of surface objects. The x coordinate counts bytes. */
#ifndef __SURFACE_INDIRECT_FUNCTIONS_H__
#define __SURFACE_INDIRECT_FUNCTIONS_H__

#include "surface_types.h"

#if defined(__cplusplus) && defined(__CUDA__)

/* A value of any size from 1 to 16 bytes travels in two 64-bit registers, %0 and %1. */
#define __ANYWARP_BY_SIZE(access, geometry, mode, ...)                   \
  if (sizeof(__T) == 1) access(geometry ".b8" mode, "%0", __VA_ARGS__);  \
  if (sizeof(__T) == 2) access(geometry ".b16" mode, "%0", __VA_ARGS__); \
  if (sizeof(__T) == 4) access(geometry ".b32" mode, "%0", __VA_ARGS__); \
  if (sizeof(__T) == 8) access(geometry ".b64" mode, "%0", __VA_ARGS__); \
  if (sizeof(__T) == 16) access(geometry ".v2.b64" mode, "{%0, %1}", __VA_ARGS__)
#define __ANYWARP_BY_MODE(access, geometry, ...)                             \
  static_assert(sizeof(__T) <= 16 && (sizeof(__T) & (sizeof(__T) - 1)) == 0, \
                "a surface is accessed 1, 2, 4, 8 or 16 bytes at a time");   \
  if (__mode == cudaBoundaryModeZero) {                                      \
    __ANYWARP_BY_SIZE(access, geometry, ".zero", __VA_ARGS__);               \
  } else if (__mode == cudaBoundaryModeClamp) {                              \
    __ANYWARP_BY_SIZE(access, geometry, ".clamp", __VA_ARGS__);              \
  } else {                                                                   \
    __ANYWARP_BY_SIZE(access, geometry, ".trap", __VA_ARGS__);               \
  }
#define __ANYWARP_READ(suffix, data, place, a, b, c)              \
  __asm__ volatile("suld.b." suffix " " data ", [%2, " place "];" \
                   : "=l"(__words[0]), "=l"(__words[1])           \
                   : "l"(__surface), "r"(a), "r"(b), "r"(c))
#define __ANYWARP_WRITE(suffix, data, place, a, b, c)             \
  __asm__ volatile("sust.b." suffix " [%2, " place "], " data ";" \
                   :                                              \
                   : "l"(__words[0]), "l"(__words[1]), "l"(__surface), "r"(a), "r"(b), "r"(c))

#define __ANYWARP_LIST(...) __VA_ARGS__
#define __ANYWARP_MODE cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap
#define __ANYWARP_SURFACE_FUNCTIONS(name, parameters, arguments, ...)                                       \
  template <class __T>                                                                                      \
  __ANYWARP_DEVICE void name##read(__T* __result, cudaSurfaceObject_t __surface, __ANYWARP_LIST parameters, \
                                   __ANYWARP_MODE) {                                                        \
    unsigned long long __words[2];                                                                          \
    __ANYWARP_BY_MODE(__ANYWARP_READ, __VA_ARGS__)                                                          \
    __builtin_memcpy(static_cast<void*>(__result), __words, sizeof(__T));                                   \
  }                                                                                                         \
  template <class __T>                                                                                      \
  __ANYWARP_DEVICE __T name##read(cudaSurfaceObject_t __surface, __ANYWARP_LIST parameters,                 \
                                  __ANYWARP_MODE) {                                                         \
    __T __result;                                                                                           \
    name##read(&__result, __surface, __ANYWARP_LIST arguments, __mode);                                     \
    return __result;                                                                                        \
  }                                                                                                         \
  template <class __T>                                                                                      \
  __ANYWARP_DEVICE void name##write(__T __value, cudaSurfaceObject_t __surface, __ANYWARP_LIST parameters,  \
                                    __ANYWARP_MODE) {                                                       \
    unsigned long long __words[2] = {};                                                                     \
    __builtin_memcpy(__words, &__value, sizeof(__T));                                                       \
    __ANYWARP_BY_MODE(__ANYWARP_WRITE, __VA_ARGS__)                                                         \
  }

/* The faces of cubemaps count as layers. */
__ANYWARP_SURFACE_FUNCTIONS(surf1D, (int __x), (__x), "1d", "{%3}", __x, 0, 0)
__ANYWARP_SURFACE_FUNCTIONS(surf2D, (int __x, int __y), (__x, __y), "2d", "{%3, %4}", __x, __y, 0)
__ANYWARP_SURFACE_FUNCTIONS(surf3D, (int __x, int __y, int __z), (__x, __y, __z), "3d", "{%3, %4, %5, %5}",
                            __x, __y, __z)
__ANYWARP_SURFACE_FUNCTIONS(surf1DLayered, (int __x, int __layer), (__x, __layer), "a1d", "{%3, %4}", __layer,
                            __x, 0)
__ANYWARP_SURFACE_FUNCTIONS(surf2DLayered, (int __x, int __y, int __layer), (__x, __y, __layer), "a2d",
                            "{%3, %4, %5, %5}", __layer, __x, __y)
__ANYWARP_SURFACE_FUNCTIONS(surfCubemap, (int __x, int __y, int __face), (__x, __y, __face), "a2d",
                            "{%3, %4, %5, %5}", __face, __x, __y)
__ANYWARP_SURFACE_FUNCTIONS(surfCubemapLayered, (int __x, int __y, int __face), (__x, __y, __face), "a2d",
                            "{%3, %4, %5, %5}", __face, __x, __y)

#undef __ANYWARP_SURFACE_FUNCTIONS
#undef __ANYWARP_MODE
#undef __ANYWARP_LIST
#undef __ANYWARP_WRITE
#undef __ANYWARP_READ
#undef __ANYWARP_BY_MODE
#undef __ANYWARP_BY_SIZE

#endif
#endif
