#pragma once

#include "api/cudnn/kernels/threads.cuh"

namespace anywarp::cudnn {

// Across channels, a lane takes a channel; otherwise a warp does. Either way, the lanes read neighbours.
template <typename T, bool kIsAcross, bool kIsDense>
ANYWARP_DEVICE void sum_channels(const ChannelSums& work) {
  uint32_t part = warp_index();
  const uint32_t digit = take_digit(part, kIsAcross ? (work.channels + 31) / 32 : work.channels);
  const int64_t channel = kIsAcross ? digit * 32 + threadIdx.x : digit;
  if (part >= work.parts || channel >= work.channels) return;
  const T centre = work.centres != nullptr ? as<T>(work.centres)[channel] : 0;
  T first = 0, second = 0;
  const auto add = [&](int64_t sample, int64_t place) {
    const auto read = [&](const Planes& planes) {
      const int64_t index = sample * planes.sample_step +
                            channel * (kIsDense && kIsAcross ? 1 : planes.channel_step) +
                            place * (kIsDense && !kIsAcross ? 1 : planes.step);
      return blas::load<T>(planes.data, index, kIsDense ? blas::kFormatOf<T> : planes.format);
    };
    const T x = read(work.x) - centre, a = work.a.data != nullptr ? read(work.a) : x;
    first += a;
    second += a * x;
  };
  if constexpr (kIsAcross) {
    const uint32_t all = work.samples * work.area, share = (all + work.parts - 1) / work.parts;
#pragma unroll 1
    for (uint32_t i = part * share; i < min(part * share + share, all); ++i)
      add(i / work.area, i % work.area);
  } else {
    for (uint32_t sample = part; sample < work.samples; sample += work.parts) {
#pragma unroll 1
      for (int64_t place = threadIdx.x; place < work.area; place += 32) add(sample, place);
    }
    first = warp_sum(first), second = warp_sum(second);
    if (threadIdx.x != 0) return;
  }
  as<T>(work.sums)[2 * part * work.channels + channel] = first;
  as<T>(work.sums)[(2 * part + 1) * work.channels + channel] = second;
}

template <typename T>
ANYWARP_DEVICE void find_channel_terms(const ChannelTerms& work) {
  const uint32_t c = thread_index();
  if (c >= work.count) return;
  T first = 0, second = 0;
#pragma unroll 1
  for (uint32_t part = 0; part < work.parts; ++part) {
    first += as<T>(work.sums)[2 * part * work.count + c];
    second += as<T>(work.sums)[(2 * part + 1) * work.count + c];
  }
  const auto at = [c](const void* array) -> T& { return as<T>(array)[c]; };
  const auto blend = [&](void* array, T factor, T value, T kept) {
    if (array != nullptr) at(array) = factor * value + (kept != 0 ? kept * at(array) : 0);
  };
  const T size = work.size.get<T>(), momentum = work.momentum.get<T>();
  if (work.step == ChannelTerms::Mean) {
    at(work.mean) = first / size;
    return;
  }
  if (work.step == ChannelTerms::Backward) {
    blend(work.dbias, work.alpha.get<T>(), first, work.beta.get<T>());
    blend(work.dscale, work.alpha.get<T>(), second * at(work.inverse), work.beta.get<T>());
    at(work.shift) = first / size;
    at(work.slope) = second / size * at(work.inverse) * at(work.inverse);
  } else if (work.step == ChannelTerms::Training) {
    at(work.inverse) = 1 / sqrt(second / size + work.epsilon.get<T>());
    blend(work.running_mean, momentum, at(work.mean), 1 - momentum);
    blend(work.running_variance, momentum, size > 1 ? second / (size - 1) : 0, 1 - momentum);
  } else {
    at(work.inverse) = 1 / sqrt(at(work.running_variance) + work.epsilon.get<T>());
  }
  at(work.factor) = at(work.scale) * at(work.inverse);
}

template <typename T>
ANYWARP_DEVICE void softmax(const Softmax& work) {
  uint32_t outer = warp_index();
  if (outer >= work.count) return;
  const uint32_t place = take_digit(outer, work.inner), start = outer * work.length * work.inner + place;
  const auto each = [&](auto visit) {
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < work.length; i += 32) visit(start + i * work.inner);
  };
  const T *input = as<T>(work.input), *dy = as<T>(work.dy);
  T* output = as<T>(work.output);
  T sum = 0;
  if (dy != nullptr) {
    each([&](uint32_t i) { sum += work.is_log ? dy[i] : dy[i] * input[i]; });
    sum = warp_sum(sum);
    return each([&](uint32_t i) {
      output[i] = work.is_log ? dy[i] - exp(input[i]) * sum : input[i] * (dy[i] - sum);
    });
  }
  T largest = -INFINITY;
  each([&](uint32_t i) { largest = fmax(largest, input[i]); });
  largest = over_warp(largest, [](T a, T b) { return fmax(a, b); });
  each([&](uint32_t i) { sum += exp(input[i] - largest); });
  sum = warp_sum(sum);
  const T log_sum = log(sum);
  each([&](uint32_t i) {
    output[i] = work.is_log ? input[i] - largest - log_sum : exp(input[i] - largest) / sum;
  });
}

}  // namespace anywarp::cudnn
