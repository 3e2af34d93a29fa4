#include <cuda_pipeline.h>

#include "programs.cuh"

namespace reverse_without_barrier {
__global__ void reverse(int* values) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = values[threadIdx.x];   // finds shared-race
  const int other = tile[63 - threadIdx.x];  // finds shared-race
  values[threadIdx.x] = other;
}
PROGRAM(reverse_without_barrier) { reverse<<<1, 64>>>(zeros(64)); }
}  // namespace reverse_without_barrier

namespace next_tile_too_soon {
__global__ void multiply(int* out, const int* in, int tiles) {
  __shared__ int tile[64];
  int sum = 0;
  for (int step = 0; step < tiles; ++step) {
    tile[threadIdx.x] = in[step * 64 + threadIdx.x];  // finds shared-race
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // finds shared-race
  }
  out[threadIdx.x] = sum;
}
PROGRAM(next_tile_too_soon) { multiply<<<1, 64>>>(zeros(64), zeros(192), 3); }
}  // namespace next_tile_too_soon

namespace counter_without_atomics {
__global__ void count(int* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  total += threadIdx.x;  // finds shared-race
  __syncthreads();
  if (threadIdx.x == 0) *out = total;
}
PROGRAM(counter_without_atomics) { count<<<1, 64>>>(zeros(1)); }
}  // namespace counter_without_atomics

namespace bins_read_too_soon {
__global__ void histogram(int* out) {
  __shared__ int bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[(threadIdx.x + 7) % 64], 1);  // finds shared-race
  const int count = bins[threadIdx.x];          // finds shared-race
  atomicAdd(&out[threadIdx.x], count);
}
PROGRAM(bins_read_too_soon) { histogram<<<2, 64>>>(zeros(64)); }
}  // namespace bins_read_too_soon

namespace warp_assumed_in_step {
__global__ void exchange(int* values) {
  __shared__ int slots[32];
  slots[threadIdx.x] = values[threadIdx.x];
  __syncwarp();
  const int other = slots[threadIdx.x ^ 1];  // finds shared-race
  slots[threadIdx.x] = other + 1;            // finds shared-race
  __syncwarp();
  values[threadIdx.x] = slots[0];
}
PROGRAM(warp_assumed_in_step) { exchange<<<1, 32>>>(zeros(32)); }
}  // namespace warp_assumed_in_step

namespace halves_sync_apart {
__global__ void exchange(int* values) {
  __shared__ int slots[32];
  slots[threadIdx.x] = 0;
  __syncwarp();
  slots[threadIdx.x] = values[threadIdx.x];  // finds shared-race
  __syncwarp(threadIdx.x < 16 ? 0x0000ffff : 0xffff0000);
  const int near = slots[threadIdx.x ^ 1];
  const int far = slots[threadIdx.x ^ 16];  // finds shared-race
  values[threadIdx.x] = near + far;
}
PROGRAM(halves_sync_apart) { exchange<<<1, 32>>>(zeros(32)); }
}  // namespace halves_sync_apart

namespace syncwarp_for_two_warps {
__global__ void exchange(char* values) {
  __shared__ char slots[64];
  slots[threadIdx.x] = 0;
  __syncthreads();
  slots[threadIdx.x] = values[threadIdx.x];  // finds shared-race
  __syncwarp();
  const char near = slots[threadIdx.x ^ 1];
  const char far = slots[threadIdx.x ^ 32];  // finds shared-race
  values[threadIdx.x] = near + far;
}
PROGRAM(syncwarp_for_two_warps) { exchange<<<1, 64>>>(zeros<char>(64)); }
}  // namespace syncwarp_for_two_warps

namespace copy_not_awaited {
__global__ void stage(int* values) {
  __shared__ int first[32], second[32];
  __pipeline_memcpy_async(&first[threadIdx.x], &values[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_memcpy_async(&second[threadIdx.x], &values[threadIdx.x], 4);  // finds shared-race
  __pipeline_commit();
  __pipeline_wait_prior(1);
  const int ready = first[threadIdx.x];
  const int in_flight = second[threadIdx.x];  // finds shared-race
  values[threadIdx.x] = ready + in_flight;
}
PROGRAM(copy_not_awaited) { stage<<<1, 32>>>(zeros(32)); }
}  // namespace copy_not_awaited

namespace barrier_before_the_wait {
__global__ void stage(int* out, const int* in) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);  // finds shared-race
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  const int other = tile[63 - threadIdx.x];  // finds shared-race
  out[threadIdx.x] = other;
}
PROGRAM(barrier_before_the_wait) { stage<<<1, 64>>>(zeros(64), zeros(64)); }
}  // namespace barrier_before_the_wait

namespace named_barrier_of_others {
__global__ void exchange(int* values) {
  __shared__ int slots[128];
  slots[threadIdx.x] = 0;
  asm volatile("bar.sync 0;" ::: "memory");
  slots[threadIdx.x] = values[threadIdx.x];  // finds shared-race
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  const int near = slots[threadIdx.x ^ 32];
  const int far = slots[threadIdx.x ^ 64];  // finds shared-race
  values[threadIdx.x] = near + far;
}
PROGRAM(named_barrier_of_others) { exchange<<<1, 128>>>(zeros(128)); }
}  // namespace named_barrier_of_others

namespace usual_idioms {
__global__ void reduce(int* out, const int* in) {
  __shared__ int tile[64];
  __shared__ bool any;
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  any = false;
  __pipeline_wait_prior(0);
  __syncthreads();
  if (tile[threadIdx.x ^ 32] == 0) any = true;
  __syncthreads();
  volatile int* in_step = tile;
  for (int half = 32; half > 0 && threadIdx.x < 32; half /= 2)
    in_step[threadIdx.x] += in_step[threadIdx.x + half];
  if (threadIdx.x == 0) out[blockIdx.x] = in_step[0] + any;
}
PROGRAM(usual_idioms) { reduce<<<3, 64>>>(zeros(3), zeros(64)); }
}  // namespace usual_idioms
