/* Prefix sums over a tile or a coalesced group. */
#ifndef _COOPERATIVE_GROUPS_SCAN_H_
#define _COOPERATIVE_GROUPS_SCAN_H_

#include "../cooperative_groups.h"

#if defined(__cplusplus) && defined(__CUDA__)

namespace cooperative_groups {

/* These two are for the groups within a warp, which have a ballot. */
template <class __Group, class __T, class __Operator = plus<__T>, class = decltype(&__Group::ballot)>
__ANYWARP_DEVICE __T inclusive_scan(const __Group& __group, __T __value,
                                    __Operator __combine = __Operator()) {
  for (unsigned __distance = 1; __distance < __group.size(); __distance *= 2) {
    const __T __earlier = __group.shfl_up(__value, __distance);
    if (__group.thread_rank() >= __distance) __value = __combine(__earlier, __value);
  }
  return __value;
}

template <class __Group, class __T, class __Operator = plus<__T>, class = decltype(&__Group::ballot)>
__ANYWARP_DEVICE __T exclusive_scan(const __Group& __group, __T __value,
                                    __Operator __combine = __Operator()) {
  const __T __earlier = __group.shfl_up(cooperative_groups::inclusive_scan(__group, __value, __combine), 1);
  return __group.thread_rank() == 0 ? __T() : __earlier;
}

template <unsigned __size, class __T, class __Operator = plus<__T>>
__ANYWARP_DEVICE __T exclusive_scan(const __multi_warp_tile<__size>& __tile, __T __value,
                                    __Operator __combine = __Operator()) {
  const __warp_tile<32> __warp(__tile);
  const unsigned __earlier_warps = __warp.meta_group_rank();
  __value = cooperative_groups::inclusive_scan(__warp, __value, __combine);
  const __T __before = __tile.__fold(__value, 31, __T(), __earlier_warps, __combine);
  const __T __in_warp = __warp.shfl_up(__value, 1);
  if (__warp.thread_rank() == 0) return __before;
  return __earlier_warps == 0 ? __in_warp : __combine(__before, __in_warp);
}

template <unsigned __size, class __T, class __Operator = plus<__T>>
__ANYWARP_DEVICE __T inclusive_scan(const __multi_warp_tile<__size>& __tile, __T __value,
                                    __Operator __combine = __Operator()) {
  const __T __earlier = cooperative_groups::exclusive_scan(__tile, __value, __combine);
  return __tile.thread_rank() == 0 ? __value : __combine(__earlier, __value);
}

}  // namespace cooperative_groups

#endif
#endif
