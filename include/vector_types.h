/* CUDA's built-in vector types and dim3, for C and C++. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* X(name, element type). The macro stays defined for the headers that have one function per vector type. */
#define __ANYWARP_FOR_EACH_VECTOR_ELEMENT(X) \
  X(char, signed char)                       \
  X(uchar, unsigned char)                    \
  X(short, short)                            \
  X(ushort, unsigned short)                  \
  X(int, int)                                \
  X(uint, unsigned int)                      \
  X(float, float)                            \
  __ANYWARP_FOR_EACH_WIDE_VECTOR_ELEMENT(X)

#define __ANYWARP_FOR_EACH_WIDE_VECTOR_ELEMENT(X) \
  X(long, long)                                   \
  X(ulong, unsigned long)                         \
  X(longlong, long long)                          \
  X(ulonglong, unsigned long long)                \
  X(double, double)

#define __ANYWARP_VECTOR(name, alignment, members) \
  typedef struct __align__(alignment) name {       \
    members;                                       \
  } name;
#define __ANYWARP_XY x, y
#define __ANYWARP_XYZ x, y, z
#define __ANYWARP_XYZW x, y, z, w

#define __ANYWARP_VECTORS(name, T)                         \
  __ANYWARP_VECTOR(name##1, sizeof(T), T x)                \
  __ANYWARP_VECTOR(name##2, 2 * sizeof(T), T __ANYWARP_XY) \
  __ANYWARP_VECTOR(name##3, sizeof(T), T __ANYWARP_XYZ)    \
  __ANYWARP_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T __ANYWARP_XYZW)
#define __ANYWARP_ALIGNED_VECTORS(name, T)            \
  __ANYWARP_VECTOR(name##4_16a, 16, T __ANYWARP_XYZW) \
  __ANYWARP_VECTOR(name##4_32a, 32, T __ANYWARP_XYZW)

__ANYWARP_FOR_EACH_VECTOR_ELEMENT(__ANYWARP_VECTORS)
__ANYWARP_FOR_EACH_WIDE_VECTOR_ELEMENT(__ANYWARP_ALIGNED_VECTORS)

#undef __ANYWARP_ALIGNED_VECTORS
#undef __ANYWARP_VECTORS
#undef __ANYWARP_XYZW
#undef __ANYWARP_XYZ
#undef __ANYWARP_XY
#undef __ANYWARP_VECTOR

typedef struct dim3 {
  unsigned int x, y, z;
#if defined(__cplusplus) && __cplusplus >= 201103L
  __host__ __device__ constexpr dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#elif defined(__cplusplus)
  dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1) : x(__x), y(__y), z(__z) {}
  dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#endif
} dim3;

#endif
