#pragma once

#include "numbers.h"

// What the library's files call in one another. They avoid the C names, which clang treats as builtins and
// which --use_fast_math replaces.
namespace anywarp::math {

double exponential(double x);
// e^(high + low), for a low that is within the last places of high.
double exponential(double high, double low);
float exponential2(float x);
float exponential2(float high, float low);
double logarithm(double x);

template <typename T>
struct SineCosine {
  T sine;
  T cosine;
};
SineCosine<double> sine_cosine(double x);
SineCosine<double> sine_cosine_pi(double x);

}  // namespace anywarp::math
