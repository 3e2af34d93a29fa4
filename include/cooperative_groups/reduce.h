/* Reductions over a tile or a coalesced group. Every member gets the result. */
#ifndef _COOPERATIVE_GROUPS_REDUCE_H_
#define _COOPERATIVE_GROUPS_REDUCE_H_

#include "scan.h"

#if defined(__cplusplus) && defined(__CUDA__)

namespace cooperative_groups {

template <unsigned __size, class __T, class __Operator>
__ANYWARP_DEVICE __T reduce(const __warp_tile<__size>& __tile, __T __value, __Operator __combine) {
  for (unsigned __distance = __size / 2; __distance > 0; __distance /= 2) {
    __value = __combine(__value, __tile.shfl_xor(__value, __distance));
  }
  return __value;
}

template <unsigned __size, class __T, class __Operator>
__ANYWARP_DEVICE __T reduce(const __multi_warp_tile<__size>& __tile, __T __value, __Operator __combine) {
  __value = cooperative_groups::reduce(__warp_tile<32>(__tile), __value, __combine);
  return __tile.__fold(__value, 0, __value, __tile.__warps, __combine);
}

template <class __T, class __Operator>
__ANYWARP_DEVICE __T reduce(const coalesced_group& __group, __T __value, __Operator __combine) {
  return __group.shfl(cooperative_groups::inclusive_scan(__group, __value, __combine), __group.size() - 1);
}

}  // namespace cooperative_groups

#endif
#endif
