#pragma once

#include "api/blas/kernels/variants.cuh"
#include "api/cudnn/operations.h"

// A block is 32 threads by kWarps.
namespace anywarp::cudnn {

ANYWARP_DEVICE uint32_t warp_index() { return blockIdx.x * kWarps + threadIdx.y; }
ANYWARP_DEVICE uint32_t thread_index() { return warp_index() * 32 + threadIdx.x; }

template <typename T>
ANYWARP_DEVICE T* as(const void* data) {
  return static_cast<T*>(const_cast<void*>(data));
}

template <typename T, typename Join>
ANYWARP_DEVICE T over_warp(T value, Join join) {
  for (int distance = 16; distance > 0; distance /= 2)
    value = join(value, __shfl_xor_sync(~0u, value, distance));
  return value;
}

template <typename T>
ANYWARP_DEVICE T warp_sum(T value) {
  return over_warp(value, [](T a, T b) { return a + b; });
}

// Returns index % size, and leaves the quotient.
ANYWARP_DEVICE uint32_t take_digit(uint32_t& index, uint32_t size) {
  const uint32_t quotient = index / size, digit = index - quotient * size;
  index = quotient;
  return digit;
}

template <typename T>
ANYWARP_DEVICE T sigmoid(T x) {
  return 1 / (1 + exp(-x));
}

}  // namespace anywarp::cudnn
