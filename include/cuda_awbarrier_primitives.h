/* Barrier objects in shared memory, where arriving and waiting are separate steps. */
#ifndef __CUDA_AWBARRIER_PRIMITIVES_H__
#define __CUDA_AWBARRIER_PRIMITIVES_H__

#include <stdint.h>

#include "host_defines.h"

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

__ANYWARP_HOST_DEVICE uint32_t __mbarrier_maximum_count(void) { return (1 << 20) - 1; }

#ifdef __CUDA__

__ANYWARP_DEVICE void __mbarrier_init(__mbarrier_t* __barrier, uint32_t __count) {
  asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(__barrier), "r"(__count) : "memory");
}

__ANYWARP_DEVICE void __mbarrier_inval(__mbarrier_t* __barrier) {
  asm volatile("mbarrier.inval.b64 [%0];" ::"l"(__barrier) : "memory");
}

#define __ANYWARP_ARRIVE(name, operation)                                                             \
  __ANYWARP_DEVICE __mbarrier_token_t name(__mbarrier_t* __barrier) {                                 \
    __mbarrier_token_t __token;                                                                       \
    asm volatile("mbarrier." operation ".b64 %0, [%1];" : "=l"(__token) : "l"(__barrier) : "memory"); \
    return __token;                                                                                   \
  }
__ANYWARP_ARRIVE(__mbarrier_arrive, "arrive")
__ANYWARP_ARRIVE(__mbarrier_arrive_and_drop, "arrive_drop")
#undef __ANYWARP_ARRIVE

/* A try may give up at any time, so it is a test. */
#define __ANYWARP_TEST(suffix, modifier, T, operand)                                                \
  __ANYWARP_DEVICE bool __mbarrier_test_wait##suffix(__mbarrier_t* __barrier, T __phase) {          \
    unsigned __done;                                                                                \
    asm volatile("{ .reg .pred done; mbarrier.test_wait" modifier                                   \
                 ".b64 done, [%1], %2; selp.u32 %0, 1, 0, done; }"                                  \
                 : "=r"(__done)                                                                     \
                 : "l"(__barrier), operand                                                          \
                 : "memory");                                                                       \
    return __done != 0;                                                                             \
  }                                                                                                 \
  __ANYWARP_DEVICE bool __mbarrier_try_wait##suffix(__mbarrier_t* __barrier, T __phase, uint32_t) { \
    return __mbarrier_test_wait##suffix(__barrier, __phase);                                        \
  }
__ANYWARP_TEST(, "", __mbarrier_token_t, "l"(__phase))
__ANYWARP_TEST(_parity, ".parity", bool, "r"(unsigned{__phase}))
#undef __ANYWARP_TEST

__ANYWARP_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  uint32_t __count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(__count) : "l"(__token));
  return __count;
}

#endif
#endif
