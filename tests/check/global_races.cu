#include <cooperative_groups.h>

#include "programs.cuh"

namespace sum_without_atomics {
__global__ void add(int* total) {
  if (threadIdx.x == 0) *total += blockIdx.x + 1;  // finds global-race
}
PROGRAM(sum_without_atomics) { add<<<4, 32>>>(zeros(1)); }
}  // namespace sum_without_atomics

namespace block_id_forgotten {
__global__ void number(int* out) {
  out[threadIdx.x] = global_id();  // finds global-race
}
PROGRAM(block_id_forgotten) { number<<<2, 64>>>(zeros(128)); }
}  // namespace block_id_forgotten

namespace stencil_in_place {
__global__ void smooth(float* values) {
  const float right = values[global_id() + 1];  // finds global-race
  __syncthreads();
  values[global_id()] = right + 1;  // finds global-race
}
PROGRAM(stencil_in_place) { smooth<<<2, 64>>>(zeros<float>(129)); }
}  // namespace stencil_in_place

namespace last_block_without_fence {
__global__ void reduce(int* partial, unsigned* done) {
  partial[blockIdx.x] = blockIdx.x;  // finds global-race
  if (atomicAdd(done, 1) != gridDim.x - 1) return;
  int sum = 0;
  for (unsigned block = 0; block < gridDim.x; ++block) sum += partial[block];  // finds global-race
  done[1] = sum;
}
PROGRAM(last_block_without_fence) { reduce<<<3, 1>>>(zeros(3), zeros<unsigned>(2)); }
}  // namespace last_block_without_fence

namespace fence_without_flag {
__global__ void exchange(int* slots, int* out) {
  slots[blockIdx.x] = 1;  // finds global-race
  __threadfence();
  const int other = slots[1 - blockIdx.x];  // finds global-race
  out[blockIdx.x] = other;
}
PROGRAM(fence_without_flag) { exchange<<<2, 1>>>(zeros(2), zeros(2)); }
}  // namespace fence_without_flag

namespace fence_of_the_block {
__global__ void send(int* message, volatile int* flag, int* out) {
  if (blockIdx.x == 0) {
    *message = 5;  // finds global-race
    __threadfence_block();
    *flag = 1;
    return;
  }
  while (*flag == 0) {
  }
  __threadfence();
  const int received = *message;  // finds global-race
  *out = received;
}
PROGRAM(fence_of_the_block) { send<<<2, 1>>>(zeros(1), zeros(1), zeros(1)); }
}  // namespace fence_of_the_block

namespace flag_before_the_other_warp {
__global__ void send(int* message, int* flag, int* out) {
  if (blockIdx.x == 0) {
    message[threadIdx.x] = 5;  // finds global-race
    if (threadIdx.x != 0) return;
    __threadfence();
    atomicExch(flag, 1);
    return;
  }
  while (atomicAdd(flag, 0) == 0) {
  }
  const int received = message[32 + threadIdx.x % 32];  // finds global-race
  out[threadIdx.x] = received;
}
PROGRAM(flag_before_the_other_warp) { send<<<2, 64>>>(zeros(64), zeros(1), zeros(64)); }
}  // namespace flag_before_the_other_warp

namespace atomic_of_the_block {
__global__ void count(int* total) {
  atomicAdd_block(total, 1);  // finds global-race
}
PROGRAM(atomic_of_the_block) { count<<<2, 32>>>(zeros(1)); }
}  // namespace atomic_of_the_block

namespace last_block_reduces {
__global__ void reduce(int* partial, unsigned* done) {
  __shared__ bool is_last;
  partial[global_id()] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  for (unsigned block = 1; is_last && block < gridDim.x; ++block)
    partial[threadIdx.x] += partial[block * 96 + 95 - threadIdx.x];
}
PROGRAM(last_block_reduces) { reduce<<<40, 96>>>(zeros(40 * 96), zeros<unsigned>(1)); }
}  // namespace last_block_reduces

namespace locks_and_guesses {
__global__ void update(int* lock, int* guarded, unsigned long long* product, int* highest, char* bytes) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  ++*guarded;
  __threadfence();
  atomicExch(lock, 0);

  for (unsigned long long guess = *product, found;
       (found = atomicCAS(product, guess, guess * 3 + 1)) != guess;)
    guess = found;
  if (int(global_id()) > *highest) atomicMax(highest, global_id());
  bytes[threadIdx.x * gridDim.x + blockIdx.x] = 1;
  guarded[1] = 7;
}
PROGRAM(locks_and_guesses) {
  update<<<6, 40>>>(zeros(1), zeros(2), zeros<unsigned long long>(1), zeros(1), zeros<char>(240));
}
}  // namespace locks_and_guesses

namespace grid_barriers {
__global__ void rotate(int* values) {
  const auto grid = cooperative_groups::this_grid();
  for (int round = 0; round < 300; ++round) {
    const int next = values[(global_id() + 1) % grid.size()];
    grid.sync();
    values[global_id()] = next + 1;
    grid.sync();
  }
}
PROGRAM(grid_barriers) {
  int blocks = 0;
  cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
  blocks = blocks < 2 ? blocks : 2;
  int* values = zeros(blocks * 64);
  void* arguments[] = {&values};
  cudaLaunchCooperativeKernel(rotate, blocks, 64, arguments);
}
}  // namespace grid_barriers
