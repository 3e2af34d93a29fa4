#pragma once

#include "api/cudnn/kernels/threads.cuh"

namespace anywarp::cudnn {

struct Point {
  int at[3];
};

ANYWARP_DEVICE Point take_point(uint32_t& index, const int (&sizes)[3]) {
  Point point;
  for (int d = 2; d >= 0; --d) point.at[d] = static_cast<int>(take_digit(index, sizes[d]));
  return point;
}

ANYWARP_DEVICE uint32_t index_of(uint32_t plane, Point point, const int (&sizes)[3]) {
  return ((plane * sizes[0] + point.at[0]) * sizes[1] + point.at[1]) * sizes[2] + point.at[2];
}

// The input that a tap of an output reads. Returns false if that is padding.
ANYWARP_DEVICE bool find_input(const Window& window, Point output, Point tap, Point& input) {
  bool is_inside = true;
  for (int d = 0; d < 3; ++d) {
    input.at[d] = output.at[d] * window.stride[d] + tap.at[d] * window.dilation[d] - window.pad_before[d];
    is_inside &= input.at[d] >= 0 && input.at[d] < window.input[d];
  }
  return is_inside;
}

// The output whose tap reads an input. Returns false if there is none.
ANYWARP_DEVICE bool find_output(const Window& window, Point input, Point tap, Point& output) {
  bool exists = true;
  for (int d = 0; d < 3; ++d) {
    const int distance = input.at[d] + window.pad_before[d] - tap.at[d] * window.dilation[d];
    output.at[d] = window.stride[d] == 1 ? distance : distance / window.stride[d];
    exists &= distance >= 0 && output.at[d] * window.stride[d] == distance && output.at[d] < window.output[d];
  }
  return exists;
}

template <typename Visit>
ANYWARP_DEVICE void for_each_tap(const Window& window, Visit visit) {
#pragma unroll 1
  for (int d = 0; d < window.size[0]; ++d) {
#pragma unroll 1
    for (int h = 0; h < window.size[1]; ++h) {
#pragma unroll 1
      for (int w = 0; w < window.size[2]; ++w) visit(Point{{d, h, w}});
    }
  }
}

template <typename T>
ANYWARP_DEVICE void unfold(const Unfolding& work) {
  uint32_t rest = thread_index();
  if (rest >= work.count) return;
  const Point output = take_point(rest, work.window.output);
  const uint32_t sample = take_digit(rest, work.samples);
  const Point tap = take_point(rest, work.window.size);
  Point input;
  as<T>(work.columns)[thread_index()] =
      find_input(work.window, output, tap, input)
          ? as<T>(work.image)[index_of(rest * work.samples + sample, input, work.window.input)]
          : 0;
}

template <typename T>
ANYWARP_DEVICE void fold(const Unfolding& work) {
  uint32_t channel = thread_index();
  if (channel >= work.count) return;
  const Point input = take_point(channel, work.window.input);
  const uint32_t sample = take_digit(channel, work.samples);
  T sum = 0;
  for_each_tap(work.window, [&](Point tap) {
    const uint32_t plane = index_of(channel, tap, work.window.size) * work.samples + sample;
    if (Point output; find_output(work.window, input, tap, output))
      sum += as<T>(work.columns)[index_of(plane, output, work.window.output)];
  });
  as<T>(work.image)[thread_index()] = sum;
}

// The first of the largest inputs of an output, or ~0 if there is none.
template <typename T>
ANYWARP_DEVICE uint32_t find_largest(const Pooling& work, uint32_t plane, Point output, T& largest) {
  uint32_t found = ~0u;
  largest = -INFINITY;
  for_each_tap(work.window, [&](Point tap) {
    Point input;
    if (!find_input(work.window, output, tap, input)) return;
    const uint32_t index = index_of(plane, input, work.window.input);
    const T x = as<T>(work.x)[index];
    if (x != x ? work.keeps_nan : x > largest || found == ~0u) largest = x, found = index;
  });
  return found;
}

ANYWARP_DEVICE int divisor_for(const Pooling& work, Point output) {
  int count = 1;
  for (int d = 0; d < 3; ++d) {
    const int first = output.at[d] * work.window.stride[d] - work.window.pad_before[d];
    count *= work.counts_padding
                 ? work.window.size[d]
                 : max(min(first + work.window.size[d], work.window.input[d]) - max(first, 0), 1);
  }
  return count;
}

template <typename T>
ANYWARP_DEVICE void pool(const Pooling& work) {
  uint32_t plane = thread_index();
  if (plane >= work.count) return;
  const Point output = take_point(plane, work.window.output);
  T value = 0;
  if (work.is_max) {
    find_largest(work, plane, output, value);
  } else {
    for_each_tap(work.window, [&](Point tap) {
      if (Point input; find_input(work.window, output, tap, input))
        value += as<T>(work.x)[index_of(plane, input, work.window.input)];
    });
    value /= divisor_for(work, output);
  }
  as<T>(work.output)[thread_index()] = value;
}

// Each input gathers from the outputs that read it, so the result does not depend on an order.
template <typename T>
ANYWARP_DEVICE void pool_back(const Pooling& work) {
  uint32_t plane = thread_index();
  if (plane >= work.count) return;
  const Point input = take_point(plane, work.window.input);
  T sum = 0;
  for_each_tap(work.window, [&](Point tap) {
    Point output;
    if (!find_output(work.window, input, tap, output)) return;
    const T dy = as<T>(work.dy)[index_of(plane, output, work.window.output)];
    T largest;
    sum += !work.is_max                                                   ? dy / divisor_for(work, output)
           : find_largest(work, plane, output, largest) == thread_index() ? dy
                                                                          : 0;
  });
  as<T>(work.output)[thread_index()] = sum;
}

}  // namespace anywarp::cudnn
