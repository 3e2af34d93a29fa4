#pragma once

// Checks the float and double forms of a math function against long double arithmetic on the host.

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness.h"

using Exact = long double;
constexpr Exact kPi = 3.14159265358979323846264338327950288L;

template <typename T>
struct Arguments {
  T x, y, z, w;
  int n;
};

// A result passes within `ulps` of the correctly rounded value, or within `absolute` of the exact one.
struct Bound {
  Bound(int ulps, double absolute = 0) : ulps(ulps), absolute(absolute) {}
  int ulps;
  double absolute;
};

// Most arguments come from this range; the rest are special values and, unless `only`, any bit pattern.
struct Range {
  double low, high;
  bool only = false;
};

#ifndef RANDOM_SAMPLES
#define RANDOM_SAMPLES 3000
#endif

template <typename T>
std::vector<T> special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {Limits::quiet_NaN()};
  for (const T value : {T(0),
                        Limits::denorm_min(),
                        Limits::min(),
                        T(1e-20),
                        std::nextafter(T(0.5), T(0)),
                        T(0.5),
                        std::nextafter(T(1), T(0)),
                        T(1),
                        std::nextafter(T(1), T(2)),
                        T(1.5),
                        T(kPi / 2),
                        T(2),
                        T(2.5),
                        T(3),
                        T(kPi),
                        T(10),
                        T(88.7),
                        T(103),
                        T(709.7),
                        T(744),
                        T(8388609),
                        T(1e20),
                        Limits::max(),
                        Limits::infinity()}) {
    values.insert(values.end(), {value, -value});
  }
  return values;
}

template <typename T>
std::vector<Arguments<T>> make_arguments(Range range) {
  Random random(1);
  std::vector<Arguments<T>> all;
  const auto add = [&](T x, T y, T z, T w) {
    if (!range.only || (x >= range.low && x <= range.high))
      all.push_back({x, y, z, w, random.between(0, 40)});
  };
  for (const T x : special_values<T>()) {
    for (const T y : special_values<T>()) add(x, y, y, x);
  }
  for (int i = 0; i < RANDOM_SAMPLES; ++i) {
    std::vector<T> v = i % 3 == 0 ? random.bits<T>(4) : random.values<T>(4, range.low, range.high);
    if (i % 3 == 1) v[0] = std::ldexp(v[0], -random.between(0, 12));
    // Signalling NaNs are not part of CUDA's math API.
    for (T& value : v) value = std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
    add(v[0], v[1], v[2], v[3]);
  }
  return all;
}

// The position of a value among all values of its type.
template <typename T>
Exact rank_of(T value) {
  uint64_t bits = 0;
  const T magnitude = std::fabs(value);
  memcpy(&bits, &magnitude, sizeof(T));
  return std::signbit(value) ? -Exact(bits) : Exact(bits);
}

template <typename T>
bool is_within(T got, Exact exact, Bound bound) {
  const T want = static_cast<T>(exact);
  if (fabsl(got - exact) < bound.absolute) return true;
  if (std::isnan(got) || std::isnan(want) || exact == 0 || std::isinf(exact)) return same(got, want);
  return fabsl(rank_of(got) - rank_of(want)) <= bound.ulps;
}

template <typename T, typename Reference>
void compare(const std::vector<Arguments<T>>& arguments, const std::vector<T>& got, Reference reference,
             Bound bound) {
  int wrong = 0;
  for (size_t i = 0; i < got.size(); ++i) {
    const Arguments<T>& a = arguments[i];
    const Exact exact = reference({a.x, a.y, a.z, a.w, a.n}, T());
    if (is_within(got[i], exact, bound) || ++wrong > 3) continue;
    report("%s at x = %.17g, y = %.17g, n = %d: %s, expected %s", sizeof(T) == 4 ? "float" : "double",
           double(a.x), double(a.y), a.n, show(got[i]).c_str(), show(static_cast<T>(exact)).c_str());
  }
  if (wrong > 3) report("%d of %zu values are wrong", wrong, got.size());
}

template <typename Function>
__global__ void evaluate(const Arguments<float>* floats, float* float_results, int float_count,
                         const Arguments<double>* doubles, double* double_results, int double_count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < float_count) float_results[i] = Function::of(floats[i]);
  if (i < double_count) double_results[i] = Function::of(doubles[i]);
}

template <typename Function, typename Reference>
void check_function(Reference reference, Bound float_bound, Bound double_bound, Range range) {
  const auto floats = make_arguments<float>(range);
  const auto doubles = make_arguments<double>(range);
  Buffer<Arguments<float>> device_floats(floats);
  Buffer<Arguments<double>> device_doubles(doubles);
  Buffer<float> float_results(floats.size());
  Buffer<double> double_results(doubles.size());
  const int blocks = static_cast<int>(std::max(floats.size(), doubles.size()) / 128 + 1);
  evaluate<Function><<<blocks, 128>>>(device_floats, float_results, float_results.size(), device_doubles,
                                      double_results, double_results.size());
  compare(floats, float_results.read(), reference, float_bound);
  compare(doubles, double_results.read(), reference, double_bound);
}

// A test of `call`, an expression in x, y, z, w and n that C++ overloading makes float or double. In
// `reference` they are Exact, and T is the type under test. The rest initialises a Range.
#define CHECK_EXPRESSION(name, call, reference, float_bound, double_bound, ...)            \
  struct name##_function {                                                                 \
    template <typename T>                                                                  \
    __device__ static T of(const Arguments<T>& arguments) {                                \
      [[maybe_unused]] const auto [x, y, z, w, n] = arguments;                             \
      return call;                                                                         \
    }                                                                                      \
  };                                                                                       \
  TEST_CASE(name) {                                                                        \
    const auto exact = [](const Arguments<Exact>& arguments, auto type) -> Exact {         \
      [[maybe_unused]] const auto [x, y, z, w, n] = arguments;                             \
      using T [[maybe_unused]] = decltype(type);                                           \
      return reference;                                                                    \
    };                                                                                     \
    check_function<name##_function>(exact, float_bound, double_bound, Range{__VA_ARGS__}); \
  }

// Calls namef for a float, and name for a double.
#define EITHER(name, ...) (sizeof(T) == 4 ? name##f(__VA_ARGS__) : name(__VA_ARGS__))

// For functions that C has in long double too.
#define CHECK_UNARY(name, ...) CHECK_EXPRESSION(name, EITHER(name, x), name##l(x), __VA_ARGS__)
#define CHECK_BINARY(name, ...) CHECK_EXPRESSION(name, EITHER(name, x, y), name##l(x, y), __VA_ARGS__)
