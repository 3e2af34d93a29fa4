#pragma once

#include "api/cudnn/kernels/threads.cuh"

namespace anywarp::cudnn {

// Gives each point of a height by width grid its (x, y, 1), from -1 to 1.
template <typename T>
ANYWARP_DEVICE void make_base_grid(const Sampling& work) {
  const uint32_t point = thread_index();
  if (point >= work.count) return;
  const auto spread = [](uint32_t i, uint32_t size) { return size > 1 ? T(2) * i / (size - 1) - 1 : T(0); };
  T* row = as<T>(work.output) + 3 * point;
  row[0] = spread(point % work.width, work.width), row[1] = spread(point / work.width, work.height),
  row[2] = 1;
}

// Calls visit(index, weight, slope along x, slope along y) for the corners round a point that are in the
// plane.
template <typename T, typename Visit>
ANYWARP_DEVICE void for_each_corner(const Sampling& work, uint32_t point, Visit visit) {
  const T x_scale = T(work.width - 1) / 2, y_scale = T(work.height - 1) / 2;
  const T x = (as<T>(work.grid)[2 * point] + 1) * x_scale,
          y = (as<T>(work.grid)[2 * point + 1] + 1) * y_scale;
#pragma unroll 1
  for (int corner = 0; corner < 4; ++corner) {
    const bool is_right = corner & 1, is_below = corner & 2;
    const T column = floor(x) + is_right, row = floor(y) + is_below;
    if (!(column >= 0 && column < work.width && row >= 0 && row < work.height)) continue;
    const T across = 1 - fabs(x - column), down = 1 - fabs(y - row);
    visit(static_cast<uint32_t>(row) * work.width + static_cast<uint32_t>(column), across * down,
          (is_right ? down : -down) * x_scale, (is_below ? across : -across) * y_scale);
  }
}

template <typename T>
ANYWARP_DEVICE void sample(const Sampling& work) {
  uint32_t plane = thread_index();
  if (plane >= work.count) return;
  const uint32_t point = take_digit(plane, work.points);
  T sum = 0;
  for_each_corner<T>(work, plane / work.channels * work.points + point, [&](uint32_t index, T weight, T, T) {
    sum += weight * as<T>(work.x)[plane * work.height * work.width + index];
  });
  as<T>(work.output)[thread_index()] = sum;
}

// Adds to dx. A thread takes a point of the grid.
template <typename T>
ANYWARP_DEVICE void sample_back(const Sampling& work) {
  const uint32_t point = thread_index();
  if (point >= work.count) return;
  T along_x = 0, along_y = 0;
  for_each_corner<T>(work, point, [&](uint32_t index, T weight, T x_slope, T y_slope) {
#pragma unroll 1
    for (uint32_t channel = 0; channel < work.channels; ++channel) {
      const uint32_t plane = point / work.points * work.channels + channel,
                     at = plane * work.height * work.width + index;
      const T dy = as<T>(work.dy)[plane * work.points + point % work.points];
      atomicAdd(as<T>(work.output) + at, weight * dy);
      along_x += x_slope * dy * as<T>(work.x)[at];
      along_y += y_slope * dy * as<T>(work.x)[at];
    }
  });
  as<T>(work.dgrid)[2 * point] = along_x, as<T>(work.dgrid)[2 * point + 1] = along_y;
}

}  // namespace anywarp::cudnn
