#pragma once

#include <limits>

#include "fortran/runtime/descriptor.h"

// cudafor's sum, maxval and minval, for the host and for the device.
namespace anywarp::fortran {

template <typename T, typename Result>
Result fold(const Descriptor& array, Result result, const auto& combine) {
  for (size_t index = 0; index < array.elements(); ++index)
    result = combine(
        result, *reinterpret_cast<const T*>(array.rank == 1 ? array.data + static_cast<ptrdiff_t>(index) *
                                                                               array.dimensions[0].stride
                                                            : array.at(index)));
  return result;
}

}  // namespace anywarp::fortran

// `reach` gives a descriptor of the elements that the caller can read.
#define ANYWARP_WHOLE_ARRAY(suffix, T, Sum, reach)                                                          \
  T anywarp_sum_##suffix(const Descriptor& array) {                                                         \
    return fold<T>(reach(array), Sum(0), [](Sum a, T b) { return a + b; });                                 \
  }                                                                                                         \
  T anywarp_maxval_##suffix(const Descriptor& array) {                                                      \
    return fold<T>(reach(array), std::numeric_limits<T>::lowest(), [](T a, T b) { return b > a ? b : a; }); \
  }                                                                                                         \
  T anywarp_minval_##suffix(const Descriptor& array) {                                                      \
    return fold<T>(reach(array), std::numeric_limits<T>::max(), [](T a, T b) { return b < a ? b : a; });    \
  }
// A long sum of floats in a row would lose more than the tree of sums that a GPU makes.
#define ANYWARP_WHOLE_ARRAYS(FloatSum, reach)             \
  ANYWARP_WHOLE_ARRAY(integer4, int32_t, int32_t, reach); \
  ANYWARP_WHOLE_ARRAY(integer8, int64_t, int64_t, reach); \
  ANYWARP_WHOLE_ARRAY(real4, float, FloatSum, reach);     \
  ANYWARP_WHOLE_ARRAY(real8, double, double, reach)
