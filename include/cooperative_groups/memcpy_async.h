/* Copies that a group shares out among its threads. Each thread's part is done when its call returns. */
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#include "../cooperative_groups.h"

#if defined(__cplusplus) && defined(__CUDA__)

namespace cooperative_groups {

template <class __Group, class __T, class __Size>
__ANYWARP_DEVICE void memcpy_async(const __Group& __group, __T* __to, const __T* __from,
                                   const __Size& __size) {
  using __Element = typename __anywarp_traits::conditional<__is_void(__T), char, __T>::type;
  using __Word =
      typename __anywarp_traits::conditional<alignof(__Element) >= 4, unsigned, unsigned char>::type;
  const size_t __bytes = __size, __words = __bytes / sizeof(__Word);
  for (size_t __i = __group.thread_rank(); __i < __words; __i += __group.size()) {
    reinterpret_cast<__Word*>(__to)[__i] = reinterpret_cast<const __Word*>(__from)[__i];
  }
  if (__group.thread_rank() != 0) return;
  for (size_t __i = __words * sizeof(__Word); __i < __bytes; ++__i) {
    reinterpret_cast<char*>(__to)[__i] = reinterpret_cast<const char*>(__from)[__i];
  }
}

/* These sizes count elements. */
template <class __Group, class __T, class __ToSize, class __FromSize>
__ANYWARP_DEVICE void memcpy_async(const __Group& __group, __T* __to, const __ToSize& __to_count,
                                   const __T* __from, const __FromSize& __from_count) {
  cooperative_groups::memcpy_async(__group, __to, __from,
                                   min(size_t(__to_count), size_t(__from_count)) * sizeof(__T));
}

template <class __Group>
__ANYWARP_DEVICE void wait(const __Group& __group) {
  __group.sync();
}

template <unsigned __stages, class __Group>
__ANYWARP_DEVICE void wait_prior(const __Group& __group) {
  __group.sync();
}

}  // namespace cooperative_groups

#endif
#endif
