/* Cooperative groups: the block, tiles, coalesced threads, and the grid. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDA__)

#define __ANYWARP_MEMBER __device__ __ANYWARP_INLINE

namespace cooperative_groups {
namespace __detail {

__ANYWARP_DEVICE unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }
__ANYWARP_DEVICE unsigned __rank_among(unsigned __lanes) { return __popc(__lanes & ((1u << __lane()) - 1)); }
__ANYWARP_DEVICE unsigned __lane_of_rank(unsigned __lanes, unsigned __rank) {
  return __fns(__lanes, 0, __rank + 1);
}
__ANYWARP_DEVICE unsigned __low_bits(unsigned __count) { return __count >= 32 ? ~0u : (1u << __count) - 1; }

/* Turns a mask of lanes into a mask of ranks among __lanes. */
__ANYWARP_DEVICE unsigned __by_rank(unsigned __lanes, unsigned __mask) {
  unsigned __ranks = 0;
  for (unsigned __rank = 0; __lanes != 0; __lanes &= __lanes - 1, ++__rank) {
    __ranks |= static_cast<unsigned>((__mask & __lanes & -__lanes) != 0) << __rank;
  }
  return __ranks;
}

/* Shuffles any trivially copyable value, a word at a time. */
template <class __T, class __Shuffle>
__ANYWARP_DEVICE __T __by_words(__T __value, __Shuffle __shuffle) {
  unsigned __words[(sizeof(__T) + 3) / 4] = {};
  __builtin_memcpy(__words, &__value, sizeof(__T));
  for (unsigned& __word : __words) __word = __shuffle(__word);
  __builtin_memcpy(static_cast<void*>(&__value), __words, sizeof(__T));
  return __value;
}

}  // namespace __detail

/* Any of the groups below, but for the grid. */
class thread_group {
 public:
  __ANYWARP_MEMBER thread_group(bool __is_block, unsigned __lanes)
      : __is_block(__is_block), __lanes(__lanes) {}

  __ANYWARP_MEMBER void sync() const { __is_block ? __syncthreads() : __syncwarp(__lanes); }
  __ANYWARP_MEMBER unsigned long long num_threads() const {
    return __is_block ? __block_size() : __popc(__lanes);
  }
  __ANYWARP_MEMBER unsigned long long size() const { return num_threads(); }
  __ANYWARP_MEMBER unsigned long long thread_rank() const {
    return __is_block ? __block_rank() : __detail::__rank_among(__lanes);
  }

  __ANYWARP_DEVICE unsigned __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
  __ANYWARP_DEVICE unsigned __block_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }

  bool __is_block;
  unsigned __lanes; /* the members within this thread's warp */
};

class thread_block : public thread_group {
 public:
  __ANYWARP_MEMBER thread_block() : thread_group(true, ~0u) {}

  __ANYWARP_DEVICE void sync() { __syncthreads(); }
  __ANYWARP_DEVICE unsigned num_threads() { return __block_size(); }
  __ANYWARP_DEVICE unsigned size() { return __block_size(); }
  __ANYWARP_DEVICE unsigned thread_rank() { return __block_rank(); }
  __ANYWARP_DEVICE dim3 group_index() { return blockIdx; }
  __ANYWARP_DEVICE dim3 thread_index() { return threadIdx; }
  __ANYWARP_DEVICE dim3 dim_threads() { return blockDim; }
  __ANYWARP_DEVICE dim3 group_dim() { return blockDim; }
};

/* What the groups within one warp share. */
class __warp_group : public thread_group {
 public:
  __ANYWARP_MEMBER __warp_group(unsigned __lanes, unsigned __index, unsigned __siblings)
      : thread_group(false, __lanes), __index(__index), __siblings(__siblings) {}

  __ANYWARP_MEMBER void sync() const { __syncwarp(__lanes); }
  __ANYWARP_MEMBER unsigned meta_group_rank() const { return __index; }
  __ANYWARP_MEMBER unsigned meta_group_size() const { return __siblings; }
  __ANYWARP_MEMBER int any(int __predicate) const { return __any_sync(__lanes, __predicate); }
  __ANYWARP_MEMBER int all(int __predicate) const { return __all_sync(__lanes, __predicate); }
  __ANYWARP_MEMBER unsigned ballot(int __predicate) const {
    return __detail::__by_rank(__lanes, __ballot_sync(__lanes, __predicate));
  }
  template <class __T>
  __ANYWARP_MEMBER unsigned match_any(__T __value) const {
    return __detail::__by_rank(__lanes, __match_any_sync(__lanes, __value));
  }
  template <class __T>
  __ANYWARP_MEMBER unsigned match_all(__T __value, int& __all_match) const {
    return __detail::__by_rank(__lanes, __match_all_sync(__lanes, __value, &__all_match));
  }

 private:
  unsigned __index;
  unsigned __siblings;
};

class coalesced_group : public __warp_group {
 public:
  __ANYWARP_MEMBER explicit coalesced_group(unsigned __lanes, unsigned __index = 0, unsigned __siblings = 1)
      : __warp_group(__lanes, __index, __siblings) {}

  __ANYWARP_MEMBER unsigned num_threads() const { return __popc(__lanes); }
  __ANYWARP_MEMBER unsigned size() const { return num_threads(); }
  __ANYWARP_MEMBER unsigned thread_rank() const { return __detail::__rank_among(__lanes); }

  template <class __T>
  __ANYWARP_MEMBER __T shfl(__T __value, unsigned __rank) const {
    const unsigned __source = __detail::__lane_of_rank(__lanes, __rank % size());
    return __detail::__by_words(__value,
                                [&](unsigned __word) { return __shfl_sync(__lanes, __word, __source); });
  }
  template <class __T>
  __ANYWARP_MEMBER __T shfl_up(__T __value, unsigned __delta) const {
    return shfl(__value, thread_rank() - (__delta <= thread_rank() ? __delta : 0));
  }
  template <class __T>
  __ANYWARP_MEMBER __T shfl_down(__T __value, unsigned __delta) const {
    return shfl(__value, thread_rank() + (__delta < size() - thread_rank() ? __delta : 0));
  }
};

template <unsigned __size>
class __warp_tile : public __warp_group {
  static_assert(__size != 0 && (__size & (__size - 1)) == 0, "a tile's size must be a power of two");

 public:
  template <class __Parent>
  __ANYWARP_MEMBER explicit __warp_tile(const __Parent& __parent)
      : __warp_group(__detail::__low_bits(__size) << __first_lane(), __parent.thread_rank() / __size,
                     (__parent.size() + __size - 1) / __size) {}

  __ANYWARP_DEVICE constexpr unsigned num_threads() { return __size; }
  __ANYWARP_DEVICE constexpr unsigned size() { return __size; }
  __ANYWARP_DEVICE unsigned thread_rank() { return __detail::__lane() % __size; }
  __ANYWARP_MEMBER unsigned ballot(int __predicate) const {
    return (__ballot_sync(__lanes, __predicate) & __lanes) >> __first_lane();
  }

#define __ANYWARP_TILE_SHUFFLE(name)                                                                    \
  template <class __T>                                                                                  \
  __ANYWARP_MEMBER __T name(__T __value, unsigned __operand) const {                                    \
    return __detail::__by_words(                                                                        \
        __value, [&](unsigned __word) { return __##name##_sync(__lanes, __word, __operand, __size); }); \
  }
  __ANYWARP_TILE_SHUFFLE(shfl)
  __ANYWARP_TILE_SHUFFLE(shfl_up)
  __ANYWARP_TILE_SHUFFLE(shfl_down)
  __ANYWARP_TILE_SHUFFLE(shfl_xor)
#undef __ANYWARP_TILE_SHUFFLE

 private:
  __ANYWARP_DEVICE unsigned __first_lane() { return __detail::__lane() & (32 - __size); }
};

template <unsigned __size>
class __multi_warp_tile;

template <unsigned __size>
using __tile_base = typename __anywarp_traits::conditional<__size <= 32, __warp_tile<__size>,
                                                           __multi_warp_tile<__size>>::type;

template <unsigned __size, class __Parent = void>
class thread_block_tile;

template <unsigned __size>
class thread_block_tile<__size, void> : public __tile_base<__size> {
 protected:
  template <class __Parent>
  __ANYWARP_MEMBER thread_block_tile(const __Parent* __parent) : __tile_base<__size>(*__parent) {}
};

template <unsigned __size, class __Parent>
class thread_block_tile : public thread_block_tile<__size, void> {
 public:
  __ANYWARP_MEMBER explicit thread_block_tile(const __Parent& __parent)
      : thread_block_tile<__size, void>(&__parent) {}
};

class grid_group {
 public:
  struct arrival_token {
    unsigned __before;
  };

  /* Whether the launch was cooperative. If not, synchronising traps. */
  __ANYWARP_MEMBER bool is_valid() const { return __workspace() != nullptr; }
  __ANYWARP_MEMBER void sync() const { barrier_wait(barrier_arrive()); }

  /* The blocks' arrivals add up to 2^31, so the last one flips the word's top bit and leaves the rest as it
   * was. */
  __ANYWARP_MEMBER arrival_token barrier_arrive() const {
    if (!is_valid()) __trap();
    arrival_token __token = {0};
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      const unsigned __share = block_rank() == 0 ? 0x80000001u - static_cast<unsigned>(num_blocks()) : 1;
      __threadfence();
      __token.__before = atomicAdd(__workspace() + 1, __share);
    }
    return __token;
  }

  __ANYWARP_MEMBER void barrier_wait(arrival_token&& __token) const {
    if (thread_block::thread_rank() == 0) {
      const volatile unsigned* __word = __workspace() + 1;
      while ((*__word ^ __token.__before) >> 31 == 0) continue;
      __threadfence();
    }
    __syncthreads();
  }

  __ANYWARP_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  __ANYWARP_DEVICE unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __ANYWARP_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  __ANYWARP_DEVICE unsigned long long size() { return num_threads(); }
  __ANYWARP_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __ANYWARP_DEVICE dim3 dim_blocks() { return gridDim; }
  __ANYWARP_DEVICE dim3 group_dim() { return gridDim; }
  __ANYWARP_DEVICE dim3 block_index() { return blockIdx; }

 private:
  __ANYWARP_DEVICE unsigned* __workspace() {
    unsigned __high, __low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(__high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(__low));
    return reinterpret_cast<unsigned*>(static_cast<unsigned long long>(__high) << 32 | __low);
  }
};

__ANYWARP_DEVICE grid_group this_grid() { return grid_group(); }
__ANYWARP_DEVICE thread_block this_thread_block() { return thread_block(); }
__ANYWARP_DEVICE thread_block_tile<1> this_thread() {
  return thread_block_tile<1, thread_block>(thread_block());
}
__ANYWARP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned __size, class __Parent>
__ANYWARP_DEVICE thread_block_tile<__size, __Parent> tiled_partition(const __Parent& __parent) {
  static_assert(!__is_same(__Parent, coalesced_group), "a tile's parent must be a block or a tile");
  return thread_block_tile<__size, __Parent>(__parent);
}

/* __size must be a power of two, and at most 32. */
__ANYWARP_DEVICE coalesced_group tiled_partition(const thread_group& __parent, unsigned __size) {
  const unsigned __rank = __parent.thread_rank(), __count = __parent.size();
  const unsigned __first = __rank % 32 / __size * __size;
  const unsigned __members = min(__size, __count - __rank / __size * __size);
  const unsigned __low = __detail::__lane_of_rank(__parent.__lanes, __first);
  const unsigned __high = __detail::__lane_of_rank(__parent.__lanes, __first + __members - 1);
  return coalesced_group(__parent.__lanes & __detail::__low_bits(__high + 1) & ~__detail::__low_bits(__low),
                         __rank / __size, (__count + __size - 1) / __size);
}

__ANYWARP_DEVICE coalesced_group binary_partition(const __warp_group& __parent, bool __predicate) {
  const unsigned __true = __ballot_sync(__parent.__lanes, __predicate);
  const unsigned __lanes = __parent.__lanes & (__predicate ? __true : ~__true);
  const bool __split = __lanes != __parent.__lanes;
  return coalesced_group(__lanes, __split && __predicate, 1 + __split);
}

template <class __Label>
__ANYWARP_DEVICE coalesced_group labeled_partition(const __warp_group& __parent, __Label __label) {
  const unsigned __lanes = __match_any_sync(__parent.__lanes, __label);
  const unsigned __leader = __ffs(__lanes) - 1;
  const unsigned __leaders = __ballot_sync(__parent.__lanes, __detail::__lane() == __leader);
  return coalesced_group(__lanes, __popc(__leaders & __detail::__low_bits(__leader)), __popc(__leaders));
}

template <class __Group>
__ANYWARP_DEVICE void sync(const __Group& __group) {
  __group.sync();
}
template <class __Group>
__ANYWARP_DEVICE void synchronize(const __Group& __group) {
  __group.sync();
}
template <class __Group>
__ANYWARP_DEVICE auto thread_rank(const __Group& __group) -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class __Group>
__ANYWARP_DEVICE auto group_size(const __Group& __group) -> decltype(__group.size()) {
  return __group.size();
}

template <class __Group, class __Function, class... __Arguments>
__ANYWARP_DEVICE void invoke_one(const __Group& __group, __Function&& __function,
                                 __Arguments&&... __arguments) {
  if (__group.thread_rank() == 0) __function(static_cast<__Arguments&&>(__arguments)...);
}
template <class __Group, class __Function, class... __Arguments>
__ANYWARP_DEVICE auto invoke_one_broadcast(const __Group& __group, __Function&& __function,
                                           __Arguments&&... __arguments) ->
    typename __anywarp_traits::decay<decltype(__function(static_cast<__Arguments&&>(__arguments)...))>::type {
  typename __anywarp_traits::decay<decltype(__function(static_cast<__Arguments&&>(__arguments)...))>::type
      __result{};
  if (__group.thread_rank() == 0) __result = __function(static_cast<__Arguments&&>(__arguments)...);
  return __group.shfl(__result, 0);
}

/* The operators of reduce and scan. less and greater return the value, not a truth. */
#define __ANYWARP_OPERATOR(name, result)                                       \
  template <class __T>                                                         \
  struct name {                                                                \
    __ANYWARP_MEMBER __T operator()(__T __a, __T __b) const { return result; } \
  };
__ANYWARP_OPERATOR(plus, __a + __b)
__ANYWARP_OPERATOR(less, __b < __a ? __b : __a)
__ANYWARP_OPERATOR(greater, __a < __b ? __b : __a)
__ANYWARP_OPERATOR(bit_and, __a& __b)
__ANYWARP_OPERATOR(bit_or, __a | __b)
__ANYWARP_OPERATOR(bit_xor, __a ^ __b)
#undef __ANYWARP_OPERATOR

}  // namespace cooperative_groups

#include "anywarp/multi_warp_tile.h"

#undef __ANYWARP_MEMBER

#endif
#endif
