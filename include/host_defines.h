/* CUDA's declaration specifiers. Outside CUDA sources, the execution and memory spaces expand to nothing. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __location__(space) __attribute__((space))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* clang ignores its own `managed` attribute in CUDA. The plugin of `anywarp cc` knows this section. */
#define __managed__ __attribute__((device, section("__anywarp_managed")))
#else
#define __location__(space)
#define __launch_bounds__(...)
#define __managed__
#endif

#ifndef __host__
#define __host__ __location__(host)
#endif
#ifndef __device__
#define __device__ __location__(device)
#endif
#define __global__ __location__(global)
#define __shared__ __location__(shared)
#define __constant__ __location__(constant)
#define __grid_constant__ __location__(grid_constant)

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((noreturn))
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI

/* For the functions that these headers define. Line information points at their callers. */
#ifdef __CUDA__
#define __ANYWARP_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define __ANYWARP_INLINE __inline__
#endif
#define __ANYWARP_DEVICE static __device__ __ANYWARP_INLINE
#define __ANYWARP_HOST_DEVICE static __host__ __device__ __ANYWARP_INLINE

#endif
