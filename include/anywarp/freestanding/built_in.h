/* What NVRTC gives a source in place of the standard headers. It declares nothing else, since sources for
   NVRTC define int64_t, the traits of std and so on as they like. */
#ifndef __ANYWARP_BUILT_IN_H__
#define __ANYWARP_BUILT_IN_H__

#include "../traits.h"

typedef long clock_t;

#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...)                     \
  ((__VA_ARGS__) ? static_cast<void>(0) \
                 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

__device__ inline void* operator new(size_t, void* __place) noexcept { return __place; }
__device__ inline void* operator new[](size_t, void* __place) noexcept { return __place; }
__device__ inline void* operator new(size_t __bytes) { return malloc(__bytes); }
__device__ inline void* operator new[](size_t __bytes) { return malloc(__bytes); }
__device__ inline void operator delete(void* __memory) noexcept { free(__memory); }
__device__ inline void operator delete[](void* __memory) noexcept { free(__memory); }
__device__ inline void operator delete(void* __memory, size_t) noexcept { free(__memory); }
__device__ inline void operator delete[](void* __memory, size_t) noexcept { free(__memory); }

namespace std {

#ifndef __ANYWARP_NO_MOVE_FORWARD__
template <class __T>
__host__ __device__ constexpr __remove_reference_t(__T)&& move(__T&& __value) noexcept {
  return static_cast<__remove_reference_t(__T)&&>(__value);
}
template <class __T, class __Given>
__host__ __device__ constexpr __T&& forward(__Given&& __value) noexcept {
  return static_cast<__T&&>(__value);
}
#endif

#ifndef __ANYWARP_NO_INITIALIZER_LIST__
template <class __T>
class initializer_list {
 public:
  typedef __T value_type;
  typedef const __T *iterator, *const_iterator;

  __host__ __device__ constexpr initializer_list() noexcept : __first(nullptr), __count(0) {}
  __host__ __device__ constexpr size_t size() const noexcept { return __count; }
  __host__ __device__ constexpr const __T* begin() const noexcept { return __first; }
  __host__ __device__ constexpr const __T* end() const noexcept { return __first + __count; }

 private:
  const __T* __first;
  size_t __count;
};
#endif

}  // namespace std

/* The overloads of <cmath>. They are templates, so that an integer argument selects the double function. */
#define __ANYWARP_ONE_FLOAT(name)                         \
  template <int = 0>                                      \
  __ANYWARP_DEVICE decltype(name##f(0)) name(float __x) { \
    return name##f(__x);                                  \
  }
__ANYWARP_ONE_FLOAT(acos)
__ANYWARP_ONE_FLOAT(acosh)
__ANYWARP_ONE_FLOAT(asin)
__ANYWARP_ONE_FLOAT(asinh)
__ANYWARP_ONE_FLOAT(atan)
__ANYWARP_ONE_FLOAT(atanh)
__ANYWARP_ONE_FLOAT(cbrt)
__ANYWARP_ONE_FLOAT(ceil)
__ANYWARP_ONE_FLOAT(cos)
__ANYWARP_ONE_FLOAT(cosh)
__ANYWARP_ONE_FLOAT(erf)
__ANYWARP_ONE_FLOAT(erfc)
__ANYWARP_ONE_FLOAT(exp)
__ANYWARP_ONE_FLOAT(exp2)
__ANYWARP_ONE_FLOAT(expm1)
__ANYWARP_ONE_FLOAT(fabs)
__ANYWARP_ONE_FLOAT(floor)
__ANYWARP_ONE_FLOAT(ilogb)
__ANYWARP_ONE_FLOAT(lgamma)
__ANYWARP_ONE_FLOAT(llrint)
__ANYWARP_ONE_FLOAT(llround)
__ANYWARP_ONE_FLOAT(log)
__ANYWARP_ONE_FLOAT(log10)
__ANYWARP_ONE_FLOAT(log1p)
__ANYWARP_ONE_FLOAT(log2)
__ANYWARP_ONE_FLOAT(logb)
__ANYWARP_ONE_FLOAT(lrint)
__ANYWARP_ONE_FLOAT(lround)
__ANYWARP_ONE_FLOAT(nearbyint)
__ANYWARP_ONE_FLOAT(rint)
__ANYWARP_ONE_FLOAT(round)
__ANYWARP_ONE_FLOAT(sin)
__ANYWARP_ONE_FLOAT(sinh)
__ANYWARP_ONE_FLOAT(sqrt)
__ANYWARP_ONE_FLOAT(tan)
__ANYWARP_ONE_FLOAT(tanh)
__ANYWARP_ONE_FLOAT(tgamma)
__ANYWARP_ONE_FLOAT(trunc)
#undef __ANYWARP_ONE_FLOAT

#define __ANYWARP_TWO(name, Result, X, Y, suffix)                   \
  template <int = 0>                                                \
  __ANYWARP_DEVICE Result name(X __x, Y __y) {                      \
    return name##suffix(static_cast<Result>(__x), __y * Result(1)); \
  }
#define __ANYWARP_TWO_FLOATS(name)            \
  __ANYWARP_TWO(name, float, float, float, f) \
  __ANYWARP_TWO(name, double, float, double, ) __ANYWARP_TWO(name, double, double, float, )
__ANYWARP_TWO_FLOATS(atan2)
__ANYWARP_TWO_FLOATS(copysign)
__ANYWARP_TWO_FLOATS(fdim)
__ANYWARP_TWO_FLOATS(fmax)
__ANYWARP_TWO_FLOATS(fmin)
__ANYWARP_TWO_FLOATS(fmod)
__ANYWARP_TWO_FLOATS(hypot)
__ANYWARP_TWO_FLOATS(nextafter)
__ANYWARP_TWO_FLOATS(pow)
__ANYWARP_TWO_FLOATS(remainder)
__ANYWARP_TWO(pow, float, float, int, f)
#undef __ANYWARP_TWO_FLOATS
#undef __ANYWARP_TWO

__ANYWARP_DEVICE float fma(float __x, float __y, float __z) { return fmaf(__x, __y, __z); }
template <int = 0>
__ANYWARP_DEVICE float ldexp(float __x, int __exponent) {
  return ldexpf(__x, __exponent);
}
template <int = 0>
__ANYWARP_DEVICE float scalbn(float __x, int __exponent) {
  return scalbnf(__x, __exponent);
}
__ANYWARP_DEVICE float abs(float __x) { return fabsf(__x); }
__ANYWARP_DEVICE double abs(double __x) { return fabs(__x); }

#define __ANYWARP_CLASSIFY(name)          \
  template <int = 0>                      \
  __ANYWARP_DEVICE bool name(float __x) { \
    return __builtin_##name(__x);         \
  }                                       \
  __ANYWARP_DEVICE bool name(double __x) { return __builtin_##name(__x); }
__ANYWARP_CLASSIFY(isfinite)
__ANYWARP_CLASSIFY(isinf)
__ANYWARP_CLASSIFY(isnan)
__ANYWARP_CLASSIFY(signbit)
#undef __ANYWARP_CLASSIFY

#endif
