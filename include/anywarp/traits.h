/* The few traits that these headers need. Under NVRTC there is no <type_traits>, and a source may have a
   namespace std of its own. */
#ifndef __ANYWARP_TRAITS_H__
#define __ANYWARP_TRAITS_H__

namespace __anywarp_traits {

template <bool __choice, class __IfTrue, class __IfFalse>
struct conditional {
  typedef __IfTrue type;
};
template <class __IfTrue, class __IfFalse>
struct conditional<false, __IfTrue, __IfFalse> {
  typedef __IfFalse type;
};

template <bool __choice, class __T>
struct enable_if {};
template <class __T>
struct enable_if<true, __T> {
  typedef __T type;
};

template <class __T>
struct decay {
  typedef __decay(__T) type;
};

}  // namespace __anywarp_traits

#endif
