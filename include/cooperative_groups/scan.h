/* Prefix sums over a tile or a coalesced group. */
#ifndef _COOPERATIVE_GROUPS_SCAN_H_
#define _COOPERATIVE_GROUPS_SCAN_H_

#include "../cooperative_groups.h"

#if defined(__cplusplus) && defined(__CUDA__)

namespace cooperative_groups {

template <class __Group, class __T, class __Operator = plus<__T>>
__ANYWARP_DEVICE __T inclusive_scan(const __Group& __group, __T __value,
                                    __Operator __combine = __Operator()) {
  for (unsigned __distance = 1; __distance < __group.size(); __distance *= 2) {
    const __T __earlier = __group.shfl_up(__value, __distance);
    if (__group.thread_rank() >= __distance) __value = __combine(__earlier, __value);
  }
  return __value;
}

template <class __Group, class __T, class __Operator = plus<__T>>
__ANYWARP_DEVICE __T exclusive_scan(const __Group& __group, __T __value,
                                    __Operator __combine = __Operator()) {
  const __T __earlier = __group.shfl_up(cooperative_groups::inclusive_scan(__group, __value, __combine), 1);
  return __group.thread_rank() == 0 ? __T() : __earlier;
}

}  // namespace cooperative_groups

#endif
#endif
