/* Asynchronous copies from global to shared memory. */
#ifndef __CUDA_PIPELINE_PRIMITIVES_H__
#define __CUDA_PIPELINE_PRIMITIVES_H__

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__

#define __ANYWARP_COPY(bytes)                                                                     \
  asm volatile("cp.async.ca.shared.global [%0], [%1], " #bytes                                    \
               ", %2;" ::"l"(__cvta_generic_to_shared(__to)),                                     \
               "l"(__cvta_generic_to_global(__from)), "r"(static_cast<unsigned>(bytes - __zeros)) \
               : "memory")

/* `__bytes` is 4, 8 or 16, and both pointers are aligned to it. The last `__zeros` bytes are cleared instead.
 */
__ANYWARP_DEVICE void __pipeline_memcpy_async(void* __to, const void* __from, size_t __bytes,
                                              size_t __zeros = 0) {
  switch (__bytes) {
    case 4: __ANYWARP_COPY(4); break;
    case 8: __ANYWARP_COPY(8); break;
    case 16: __ANYWARP_COPY(16); break;
    default: __builtin_trap();
  }
}

#undef __ANYWARP_COPY

__ANYWARP_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/* The instruction needs a constant. To leave fewer groups unfinished than were allowed is safe. */
template <int __Most = 8>
__ANYWARP_DEVICE void __pipeline_wait_prior(size_t __prior) {
  if (__Most != 0 && __prior < __Most) return __pipeline_wait_prior<(__Most > 0 ? __Most - 1 : 0)>(__prior);
  asm volatile("cp.async.wait_group %0;" ::"n"(__Most) : "memory");
}

__ANYWARP_DEVICE void __pipeline_arrive_on(__mbarrier_t* __barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(__barrier) : "memory");
}

#endif
#endif
