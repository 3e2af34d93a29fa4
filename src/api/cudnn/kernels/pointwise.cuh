#pragma once

#include "api/cudnn/kernels/threads.cuh"

namespace anywarp::cudnn {

template <typename T>
ANYWARP_DEVICE T combine(const Pointwise& work, T a, T b) {
  const bool is_nan = work.keeps_nan && (a != a || b != b);
  switch (work.function) {
    case Function::Add: return a + b;
    case Function::Subtract: return a - b;
    case Function::Multiply: return a * b;
    case Function::Divide: return a / b;
    case Function::Least: return is_nan ? a + b : fmin(a, b);
    case Function::Greatest: return is_nan ? a + b : fmax(a, b);
    case Function::Root: return sqrt(a);
    case Function::Complement: return 1 - a;
    default: return b != 0 ? a : 0;
  }
}

template <typename T>
ANYWARP_DEVICE T activate(const Pointwise& work, T x) {
  const T k = work.k[0].get<T>(), slope = work.k[2].get<T>();
  switch (work.function) {
    case Function::Relu:
      if (x > k) return fmin(x, work.k[1].get<T>());
      return work.keeps_nan && x != x ? x : slope != 0 ? k + slope * (x - k) : k;
    case Function::Sigmoid: return sigmoid(x);
    case Function::Tanh: return tanh(x);
    case Function::Elu: return x > 0 ? x : k * expm1(x);
    case Function::Swish: return x * sigmoid(k * x);
    default: return x;
  }
}

// In place, x has become y, which serves as well for all but Swish.
template <typename T>
ANYWARP_DEVICE T activate_back(const Pointwise& work, T y, T dy, T x) {
  const T k = work.k[0].get<T>();
  switch (work.function) {
    case Function::Relu: return x > k && x < work.k[1].get<T>() ? dy : 0;
    case Function::Sigmoid: return dy * y * (1 - y);
    case Function::Tanh: return dy * (1 - y * y);
    case Function::Elu: return x > 0 ? dy : dy * (y + k);
    case Function::Swish: return dy * sigmoid(k * x) * (1 + k * x * (1 - sigmoid(k * x)));
    default: return dy;
  }
}

// Unless kFixedFrom is 0, all operands are stored as T; those before it are contiguous along a row, and the
// others are the same all along it.
template <typename T, Pointwise::Family kFamily, int kInputs, int kFixedFrom>
ANYWARP_DEVICE void run_pointwise(const Loop& loop, const Pointwise& work) {
  uint32_t row = warp_index();
  if (row >= loop.segments) return;
  const uint32_t first = take_digit(row, loop.segments_each) * Loop::kSegment;
  int64_t starts[kInputs + 1] = {};
#pragma unroll 1
  for (int d = 0; d < loop.rank; ++d) {
    const uint32_t digit = take_digit(row, loop.row_counts[d]);
#pragma unroll
    for (int o = 0; o <= kInputs; ++o) starts[o] += digit * loop.operands[o].row_steps[d];
  }

  const T alpha = work.alpha.get<T>(), beta = work.beta.get<T>();
  const int64_t end = min(first + Loop::kSegment, loop.length);
#pragma unroll 1
  for (int64_t i = first + threadIdx.x; i < end; i += 32) {
    const auto index_in = [&](int o) {
      return starts[o] + i * (kFixedFrom == 0 ? loop.operands[o].step : o < kFixedFrom);
    };
    const auto format_of = [&](int o) {
      return kFixedFrom == 0 ? loop.operands[o].format : blas::kFormatOf<T>;
    };
    const auto in = [&](int o) { return blas::load<T>(loop.operands[o].data, index_in(o), format_of(o)); };
    T value = 0;
    if constexpr (kFamily == Pointwise::Blend) value = alpha != 0 ? in(1) : 0;
    if constexpr (kFamily == Pointwise::Binary)
      value = combine(work, work.k[0].get<T>() * in(1), work.k[1].get<T>() * in(2));
    if constexpr (kFamily == Pointwise::Activate) value = activate(work, in(1));
    if constexpr (kFamily == Pointwise::ActivateBack) value = activate_back(work, in(1), in(2), in(3));
    if constexpr (kFamily == Pointwise::Normalise) value = (in(1) - in(2)) * in(3) + in(4);
    if constexpr (kFamily == Pointwise::NormaliseBack)
      value = in(4) * (in(2) - in(5) - (in(1) - in(3)) * in(6));
    value *= alpha;
    if (beta != 0) value += beta * in(0);
    blas::store<T>(loop.operands[0].data, index_in(0), format_of(0), value);
  }
}

}  // namespace anywarp::cudnn
