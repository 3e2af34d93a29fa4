#pragma once

// Code that runs as a kernel and, one thread after another, on the host, which then gives the expected
// values.

#include "harness.h"

#define ON_BOTH __host__ __device__ inline

constexpr unsigned kAllLanes = 0xffffffff;

struct Thread {
  uint3 index;
  uint3 block;
  dim3 block_size;
  dim3 grid_size;

  ON_BOTH unsigned x() const { return block.x * block_size.x + index.x; }
  ON_BOTH unsigned y() const { return block.y * block_size.y + index.y; }
  ON_BOTH unsigned z() const { return block.z * block_size.z + index.z; }
  ON_BOTH unsigned block_threads() const { return block_size.x * block_size.y * block_size.z; }
  ON_BOTH unsigned in_block() const { return index.x + block_size.x * (index.y + block_size.y * index.z); }
  ON_BOTH unsigned block_in_grid() const { return block.x + grid_size.x * (block.y + grid_size.y * block.z); }
  ON_BOTH unsigned in_grid() const { return block_in_grid() * block_threads() + in_block(); }
  ON_BOTH unsigned lane() const { return in_block() % 32; }
};

__device__ inline Thread this_thread() { return {threadIdx, blockIdx, blockDim, gridDim}; }

// Each thread of the block publishes `value`, and gets that of thread `source`.
__device__ inline unsigned exchange(unsigned value, unsigned source) {
  __shared__ unsigned slots[1024];
  slots[this_thread().in_block()] = value;
  __syncthreads();
  const unsigned result = slots[source];
  __syncthreads();
  return result;
}

struct Shape {
  dim3 grid;
  dim3 block;

  size_t block_threads() const { return block.x * block.y * block.z; }
  size_t threads() const { return block_threads() * grid.x * grid.y * grid.z; }

  // The inverse of Thread::in_grid.
  Thread thread(size_t i) const {
    const auto split = [](unsigned n, dim3 size) {
      return uint3{n % size.x, n / size.x % size.y, n / size.x / size.y};
    };
    return {split(i % block_threads(), block), split(i / block_threads(), grid), block, grid};
  }

  Text label() const {
    return Text("<<<(%u,%u,%u), (%u,%u,%u)>>>", grid.x, grid.y, grid.z, block.x, block.y, block.z);
  }
};

template <auto body, typename... Args>
__global__ void run_on_device(Args... args) {
  body(this_thread(), args...);
}

template <auto body, typename... Args>
void run_on_host(Shape shape, Args... args) {
  for (size_t i = 0; i < shape.threads(); ++i) body(shape.thread(i), args...);
}

// Checks that body(thread, out, in, args...) leaves the same `out` on the device as on the host, including
// the values that it does not write.
template <auto body, typename Out, typename In, typename... Args>
void expect_as_on_host(Shape shape, std::vector<Out> out, const std::vector<In>& in, Args... args) {
  const Buffer<Out> device_out(out);
  const Buffer<In> device_in(in);
  const In* device_source = device_in;
  run_on_device<body><<<shape.grid, shape.block>>>(device_out.data(), device_source, args...);
  run_on_host<body>(shape, out.data(), in.data(), args...);
  expect_equal(shape.label(), device_out.read(), out);
}

template <typename T = unsigned>
std::vector<T> blank(size_t count) {
  return std::vector<T>(count, unwritten<T>());
}

template <typename T = unsigned>
std::vector<T> noise(size_t count, uint64_t seed = 1) {
  return Random(seed).bits<T>(count);
}

// Folds `value` into a hash, so that a result records the order of everything that a thread did.
ON_BOTH unsigned mix(unsigned hash, unsigned value) { return (hash ^ (hash >> 7)) * 0x9E3779B1u + value; }
