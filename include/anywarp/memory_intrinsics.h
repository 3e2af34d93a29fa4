/* Loads and stores with cache hints, and the functions on address spaces. */
#ifndef __ANYWARP_MEMORY_INTRINSICS_H__
#define __ANYWARP_MEMORY_INTRINSICS_H__

#include <stddef.h>

#include "../host_defines.h"
#include "traits.h"

/* Volatile access to any type, in the widest words that its alignment allows. */
template <class __T>
struct __anywarp_volatile {
  using __word = typename __anywarp_traits::conditional<
      alignof(__T) % 8 == 0, unsigned long long,
      typename __anywarp_traits::conditional<
          alignof(__T) == 4, unsigned,
          typename __anywarp_traits::conditional<alignof(__T) == 2, unsigned short,
                                                 unsigned char>::type>::type>::type;

  __ANYWARP_DEVICE void __copy(void* __to, const void* __from, bool __loads) {
    for (size_t __i = 0; __i < sizeof(__T) / sizeof(__word); ++__i) {
      if (__loads) {
        static_cast<__word*>(__to)[__i] = static_cast<const volatile __word*>(__from)[__i];
      } else {
        static_cast<volatile __word*>(__to)[__i] = static_cast<const __word*>(__from)[__i];
      }
    }
  }
};

/* Most hints only tune NVIDIA's caches. Those that bypass the first level are a way for blocks to
   communicate, so they are volatile. The trailing pack lets a program's own template of the same name win. */
#define __ANYWARP_PLAIN_LOAD(name)                       \
  template <class __T, class... __None>                  \
  __ANYWARP_DEVICE __T name(const __T* __p, __None...) { \
    return *__p;                                         \
  }
#define __ANYWARP_VOLATILE_LOAD(name)                     \
  template <class __T>                                    \
  __ANYWARP_DEVICE __T name(const __T* __p) {             \
    __T __value;                                          \
    __anywarp_volatile<__T>::__copy(&__value, __p, true); \
    return __value;                                       \
  }
#define __ANYWARP_STORE(name, store)                                                          \
  template <class __T>                                                                        \
  __ANYWARP_DEVICE void name(__T* __p, typename __anywarp_traits::decay<__T>::type __value) { \
    store;                                                                                    \
  }
__ANYWARP_PLAIN_LOAD(__ldg)
__ANYWARP_PLAIN_LOAD(__ldca)
__ANYWARP_PLAIN_LOAD(__ldcs)
__ANYWARP_PLAIN_LOAD(__ldlu)
__ANYWARP_VOLATILE_LOAD(__ldcg)
__ANYWARP_VOLATILE_LOAD(__ldcv)
__ANYWARP_STORE(__stwb, *__p = __value)
__ANYWARP_STORE(__stcs, *__p = __value)
__ANYWARP_STORE(__stcg, __anywarp_volatile<__T>::__copy(__p, &__value, false))
__ANYWARP_STORE(__stwt, __anywarp_volatile<__T>::__copy(__p, &__value, false))
#undef __ANYWARP_STORE
#undef __ANYWARP_VOLATILE_LOAD
#undef __ANYWARP_PLAIN_LOAD

#define __ANYWARP_ADDRESS_SPACE(Name, name, test, number)                                       \
  __ANYWARP_DEVICE unsigned __is##Name(const void* __p) { return __nvvm_isspacep_##test(__p); } \
  __ANYWARP_DEVICE size_t __cvta_generic_to_##name(const void* __p) {                           \
    return (size_t)(const void __attribute__((address_space(number)))*)__p;                     \
  }                                                                                             \
  __ANYWARP_DEVICE void* __cvta_##name##_to_generic(size_t __address) {                         \
    return (void*)(void __attribute__((address_space(number)))*)__address;                      \
  }
__ANYWARP_ADDRESS_SPACE(Global, global, global, 1)
__ANYWARP_ADDRESS_SPACE(Shared, shared, shared, 3)
__ANYWARP_ADDRESS_SPACE(Constant, constant, const, 4)
__ANYWARP_ADDRESS_SPACE(Local, local, local, 5)
#undef __ANYWARP_ADDRESS_SPACE

__ANYWARP_DEVICE unsigned __isGridConstant(const void* __p) {
  unsigned __result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__result) : "l"(__p));
  return __result;
}

#endif
