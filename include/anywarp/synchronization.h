/* Barriers, fences and the warp's collective functions. __syncthreads is a builtin of clang's. */
#ifndef __ANYWARP_SYNCHRONIZATION_H__
#define __ANYWARP_SYNCHRONIZATION_H__

#include "../host_defines.h"

__ANYWARP_DEVICE int __syncthreads_count(int __predicate) { return __nvvm_bar0_popc(__predicate); }
__ANYWARP_DEVICE int __syncthreads_and(int __predicate) { return __nvvm_bar0_and(__predicate); }
__ANYWARP_DEVICE int __syncthreads_or(int __predicate) { return __nvvm_bar0_or(__predicate); }
__ANYWARP_DEVICE void __barrier_sync(unsigned __barrier) { __nvvm_barrier_sync(__barrier); }
__ANYWARP_DEVICE void __syncwarp(unsigned __mask = ~0u) { __nvvm_bar_warp_sync(__mask); }

__ANYWARP_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__ANYWARP_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__ANYWARP_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__ANYWARP_DEVICE void __nanosleep(unsigned __nanoseconds) { __nvvm_nanosleep(__nanoseconds); }
/* No device has the counters that this would increment. */
__ANYWARP_DEVICE void __prof_trigger(int) {}
__ANYWARP_DEVICE void __trap() { asm volatile("trap;" ::: "memory"); }
__ANYWARP_DEVICE void __brkpt() { asm volatile("brkpt;" ::: "memory"); }

__ANYWARP_DEVICE unsigned __activemask() { return __nvvm_activemask(); }

/* The forms without _sync, here and below, are for source from before CUDA 9. */
#define __ANYWARP_VOTE(Result, name)                                          \
  __ANYWARP_DEVICE Result __##name##_sync(unsigned __mask, int __predicate) { \
    return __nvvm_vote_##name##_sync(__mask, __predicate);                    \
  }                                                                           \
  __ANYWARP_DEVICE Result __##name(int __predicate) { return __##name##_sync(__activemask(), __predicate); }
__ANYWARP_VOTE(int, all)
__ANYWARP_VOTE(int, any)
__ANYWARP_VOTE(unsigned, ballot)
#undef __ANYWARP_VOTE
__ANYWARP_DEVICE int __uni_sync(unsigned __mask, int __predicate) {
  return __nvvm_vote_uni_sync(__mask, __predicate);
}

/* `last` is the lane of a segment at which the source lane is clamped. */
#define __ANYWARP_SHUFFLE(T, name, mode, Lane, last)                                              \
  __ANYWARP_DEVICE T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = 32) {     \
    struct __words {                                                                              \
      int __word[sizeof(T) / 4];                                                                  \
    } __bits = __builtin_bit_cast(__words, __value);                                              \
    for (int& __word : __bits.__word) {                                                           \
      __word = __nvvm_shfl_sync_##mode##_i32(__mask, __word, __lane, (32 - __width) << 8 | last); \
    }                                                                                             \
    return __builtin_bit_cast(T, __bits);                                                         \
  }                                                                                               \
  __ANYWARP_DEVICE T name(T __value, Lane __lane, int __width = 32) {                             \
    return name##_sync(__activemask(), __value, __lane, __width);                                 \
  }
#define __ANYWARP_SHUFFLES(T)                           \
  __ANYWARP_SHUFFLE(T, __shfl, idx, int, 31)            \
  __ANYWARP_SHUFFLE(T, __shfl_up, up, unsigned, 0)      \
  __ANYWARP_SHUFFLE(T, __shfl_down, down, unsigned, 31) \
  __ANYWARP_SHUFFLE(T, __shfl_xor, bfly, int, 31)

#define __ANYWARP_WARP_FUNCTIONS(T, Bits, width)                                                      \
  __ANYWARP_SHUFFLES(T)                                                                               \
  __ANYWARP_DEVICE unsigned __match_any_sync(unsigned __mask, T __value) {                            \
    return __nvvm_match_any_sync_i##width(__mask, __builtin_bit_cast(Bits, __value));                 \
  }                                                                                                   \
  __ANYWARP_DEVICE unsigned __match_all_sync(unsigned __mask, T __value, int* __all_match) {          \
    return __nvvm_match_all_sync_i##width##p(__mask, __builtin_bit_cast(Bits, __value), __all_match); \
  }
__ANYWARP_WARP_FUNCTIONS(int, unsigned, 32)
__ANYWARP_WARP_FUNCTIONS(unsigned, unsigned, 32)
__ANYWARP_WARP_FUNCTIONS(float, unsigned, 32)
__ANYWARP_WARP_FUNCTIONS(long, long, 64)
__ANYWARP_WARP_FUNCTIONS(unsigned long, long, 64)
__ANYWARP_WARP_FUNCTIONS(long long, long, 64)
__ANYWARP_WARP_FUNCTIONS(unsigned long long, long, 64)
__ANYWARP_WARP_FUNCTIONS(double, long, 64)
#undef __ANYWARP_WARP_FUNCTIONS
#undef __ANYWARP_SHUFFLES
#undef __ANYWARP_SHUFFLE

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __ANYWARP_REDUCE(T, name, operation)               \
  __ANYWARP_DEVICE T name(unsigned __mask, T __value) {    \
    return __nvvm_redux_sync_##operation(__value, __mask); \
  }
__ANYWARP_REDUCE(int, __reduce_add_sync, add)
__ANYWARP_REDUCE(int, __reduce_min_sync, min)
__ANYWARP_REDUCE(int, __reduce_max_sync, max)
__ANYWARP_REDUCE(unsigned, __reduce_add_sync, add)
__ANYWARP_REDUCE(unsigned, __reduce_min_sync, umin)
__ANYWARP_REDUCE(unsigned, __reduce_max_sync, umax)
__ANYWARP_REDUCE(unsigned, __reduce_and_sync, and)
__ANYWARP_REDUCE(unsigned, __reduce_or_sync, or)
__ANYWARP_REDUCE(unsigned, __reduce_xor_sync, xor)
#undef __ANYWARP_REDUCE
#endif

#endif
