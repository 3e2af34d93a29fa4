/* The part of cooperative_groups.h for tiles of several warps. They meet through counters in shared memory,
   since a block can have more tiles than there are barriers. */
#ifndef __ANYWARP_MULTI_WARP_TILE_H__
#define __ANYWARP_MULTI_WARP_TILE_H__

namespace cooperative_groups {

template <unsigned __size>
class __multi_warp_tile {
  static_assert(__size <= 1024 && (__size & (__size - 1)) == 0, "a tile's size must be a power of two");

 public:
  static constexpr unsigned __warps = __size / 32;

  template <class __Parent>
  __ANYWARP_MEMBER explicit __multi_warp_tile(const __Parent& __parent)
      : __index(__parent.thread_rank() / __size), __siblings(__parent.size() / __size) {
    __parent.sync();
    if (thread_rank() == 0) __arrivals() = 0;
    __parent.sync();
  }

  __ANYWARP_DEVICE constexpr unsigned num_threads() { return __size; }
  __ANYWARP_DEVICE constexpr unsigned size() { return __size; }
  __ANYWARP_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % __size; }
  __ANYWARP_MEMBER unsigned meta_group_rank() const { return __index; }
  __ANYWARP_MEMBER unsigned meta_group_size() const { return __siblings; }

  __ANYWARP_DEVICE void sync() {
    __syncwarp();
    __threadfence_block();
    unsigned __round = 0;
    if (__detail::__lane() == 0) __round = atomicAdd(&__arrivals(), 1) / __warps;
    __round = __shfl_sync(~0u, __round, 0);
    while (static_cast<volatile unsigned&>(__arrivals()) / __warps == __round) {
    }
    __threadfence_block();
  }

  /* Every member must name the same rank. */
  template <class __T>
  __ANYWARP_DEVICE __T shfl(__T __value, unsigned __rank) {
    __rank %= __size;
    return __fold(__value, __rank % 32, __value, __rank / 32 + 1, [](__T, __T __next) { return __next; });
  }
  __ANYWARP_DEVICE int any(int __predicate) {
    return __fold(__any_sync(~0u, __predicate), 0, 0, __warps, [](int __a, int __b) { return __a | __b; });
  }
  __ANYWARP_DEVICE int all(int __predicate) { return !any(!__predicate); }

  /* Combines one lane's values from the first __count warps, or gives __otherwise if that is 0. */
  template <class __T, class __Operator>
  __ANYWARP_DEVICE __T __fold(__T __value, unsigned __lane, __T __otherwise, unsigned __count,
                              __Operator __combine) {
    __shared__ __anywarp_unconstructed<__T> __slots[32];
    const unsigned __warp = thread_block::thread_rank() / 32, __first = __warp / __warps * __warps;
    if (__detail::__lane() == __lane) __slots[__warp].__value = __value;
    sync();
    __T __result = __count == 0 ? __otherwise : __slots[__first].__value;
    for (unsigned __i = 1; __i < __count; ++__i)
      __result = __combine(__result, __slots[__first + __i].__value);
    sync();
    return __result;
  }

 private:
  __ANYWARP_DEVICE unsigned& __arrivals() {
    __shared__ unsigned __counters[1024 / __size];
    return __counters[thread_block::thread_rank() / __size];
  }

  unsigned __index;
  unsigned __siblings;
};

/* Tiles find their own memory, so this holds nothing. */
template <unsigned __max_block_size = 1024>
struct block_tile_memory {};

template <unsigned __max_block_size>
__ANYWARP_DEVICE thread_block this_thread_block(block_tile_memory<__max_block_size>&) {
  return thread_block();
}

}  // namespace cooperative_groups

#endif
