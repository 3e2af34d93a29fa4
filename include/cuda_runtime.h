/* The CUDA runtime API and, in CUDA sources, everything that device code can use without an #include. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

#ifdef __CUDA__
/* First, since it must precede the standard headers. */
#include "anywarp/device_libc.h"
#endif

#include "cuda_runtime_api.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "anywarp/runtime_overloads.h"
#endif

#ifdef __CUDA__
#include "anywarp/atomics.h"
#include "anywarp/builtin_variables.h"
#include "anywarp/float_intrinsics.h"
#include "anywarp/integer_intrinsics.h"
#include "anywarp/math_overloads.h"
#include "anywarp/memory_intrinsics.h"
#include "anywarp/synchronization.h"

/* clang calls this for <<<...>>>. */
extern "C" unsigned __cudaPushCallConfiguration(dim3 __grid, dim3 __block, size_t __shared_bytes = 0,
                                                cudaStream_t __stream = 0);
#endif

#endif
