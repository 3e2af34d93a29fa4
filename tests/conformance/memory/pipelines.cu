// cuda_pipeline.h, with and without a barrier object.

#include <cuda_pipeline.h>

#include "harness.h"

constexpr int kThreads = 96, kTiles = 5;

// Each tile is copied while the one before is read, in reverse. The last word of each element is cleared.
__global__ void sum_tiles(const int4* in, int* out) {
  __shared__ int4 tiles[2][kThreads];
  int sum = 0;
  for (int tile = 0; tile <= kTiles; ++tile) {
    if (tile < kTiles)
      __pipeline_memcpy_async(&tiles[tile % 2][threadIdx.x], &in[tile * kThreads + threadIdx.x], 16, 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    if (tile > 0) {
      const int4 value = tiles[(tile - 1) % 2][kThreads - 1 - threadIdx.x];
      sum += value.x + value.y + value.z + value.w;
    }
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

TEST_CASE(two_stages) {
  const std::vector<int> values = Random(1).values<int>(4 * kThreads * kTiles, -99, 99);
  const Buffer<int> in(values), out(kThreads);
  sum_tiles<<<1, kThreads>>>(reinterpret_cast<int4*>(in.data()), out);
  expect_each("out", out.read(), [&](size_t thread) {
    int sum = 0;
    for (int i = 0; i < 3 * kTiles; ++i)
      sum += values[4 * (i / 3 * kThreads + kThreads - 1 - thread) + i % 3];
    return sum;
  });
}

__global__ void reverse(const int* in, int* out) {
  __shared__ int tile[kThreads];
  __shared__ __mbarrier_t barrier;
  if (threadIdx.x == 0) __mbarrier_init(&barrier, kThreads);
  __syncthreads();
  nvcuda::experimental::pipeline pipe;
  memcpy_async(tile[threadIdx.x], in[threadIdx.x], pipe);
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
  out[threadIdx.x] = tile[kThreads - 1 - threadIdx.x];
}

TEST_CASE(copies_arrive_at_a_barrier) {
  const std::vector<int> values = Random(2).bits<int>(kThreads);
  const Buffer<int> in(values), out(kThreads);
  reverse<<<1, kThreads>>>(in, out);
  expect_each("out", out.read(), [&](size_t i) { return values[kThreads - 1 - i]; });
}
