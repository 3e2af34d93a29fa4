/* Everything that a CUDA source can use without an #include. `anywarp cc` includes this before the source. */
#ifndef __ANYWARP_PRELUDE_H__
#define __ANYWARP_PRELUDE_H__

/* First, since it must precede the standard headers. */
#include "device_libc.h"

#include "../cuda_runtime.h"
#include "atomics.h"
#include "builtin_variables.h"
#include "float_intrinsics.h"
#include "integer_intrinsics.h"
#include "math_overloads.h"
#include "memory_intrinsics.h"
#include "synchronization.h"

/* `anywarp cc` wraps a __shared__ variable in this if its type has a constructor. */
template <class __T>
union __anywarp_unconstructed {
  __device__ __anywarp_unconstructed() {}
  __device__ ~__anywarp_unconstructed() {}
  __T __value;
};

/* clang calls this for <<<...>>>. */
extern "C" unsigned __cudaPushCallConfiguration(dim3 __grid, dim3 __block, size_t __shared_bytes = 0,
                                                cudaStream_t __stream = 0);

#endif
