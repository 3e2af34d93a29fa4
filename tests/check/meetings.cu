#include <cassert>

#include "programs.cuh"

namespace barrier_for_half {
__global__ void half(int* out) {
  if (threadIdx.x < 16) {
    out[64 + threadIdx.x] = 1;
    __syncthreads();  // finds barrier-divergence
  }
  out[threadIdx.x] = 2;  // noted
}
PROGRAM(barrier_for_half) { half<<<1, 64>>>(zeros(80)); }
}  // namespace barrier_for_half

namespace barriers_in_both_branches {
__global__ void split(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = 1;
    __syncthreads();  // finds barrier-divergence
    atomicAdd(&out[64], 1);
  } else {
    atomicMax(&out[65], 1);
    __syncthreads();  // noted
    out[threadIdx.x] = 2;
  }
}
PROGRAM(barriers_in_both_branches) { split<<<1, 64>>>(zeros(66)); }
}  // namespace barriers_in_both_branches

namespace barrier_in_uneven_loop {
__global__ void sum(int* out, const int* in, int count) {
  int total = 0;
  for (int index = threadIdx.x; index < count; index += blockDim.x) {
    total += in[index];
    __syncthreads();  // finds barrier-divergence
  }
  out[threadIdx.x] = total;
}
PROGRAM(barrier_in_uneven_loop) { sum<<<1, 64>>>(zeros(64), zeros(100), 100); }
}  // namespace barrier_in_uneven_loop

namespace early_return {
__global__ void shift(int* values, unsigned count) {
  if (threadIdx.x >= count) return;
  const int next = values[(threadIdx.x + 1) % count];
  __syncthreads();
  values[threadIdx.x] = __any_sync(~0U, next);
}
PROGRAM(early_return) { shift<<<1, 64>>>(zeros(40), 40); }
}  // namespace early_return

namespace lane_not_in_mask {
__global__ void vote(unsigned* out) {
  const unsigned votes = __ballot_sync(0x0000ffff, threadIdx.x % 2);  // finds warp-mask
  out[threadIdx.x] = votes;
}
PROGRAM(lane_not_in_mask) { vote<<<1, 17>>>(zeros<unsigned>(32)); }
}  // namespace lane_not_in_mask

namespace full_mask_in_branch {
__global__ void share(int* values) {
  int value = values[threadIdx.x];
  if (threadIdx.x < 20) {
    value = __shfl_sync(~0U, value, 0);  // finds warp-mask
  }
  values[threadIdx.x] = value + 1;
}
PROGRAM(full_mask_in_branch) { share<<<1, 32>>>(zeros(32)); }
}  // namespace full_mask_in_branch

namespace source_outside_mask {
__global__ void share(int* values) {
  if (threadIdx.x >= 16) return;
  const int value = __shfl_down_sync(0x0000ffff, values[threadIdx.x], 4);  // finds warp-mask
  values[threadIdx.x] = value;
}
PROGRAM(source_outside_mask) { share<<<1, 32>>>(zeros(32)); }
}  // namespace source_outside_mask

namespace mask_waits_for_barrier {
__global__ void share(int* values) {
  if (threadIdx.x < 8) {
    __syncwarp();  // finds warp-mask
  }
  __syncthreads();  // noted
  values[threadIdx.x] = 1;
}
PROGRAM(mask_waits_for_barrier) { share<<<1, 32>>>(zeros(32)); }
}  // namespace mask_waits_for_barrier

namespace barrier_for_too_many {
__global__ void wait() {
  asm volatile("bar.sync 1, 96;");  // finds deadlock
}
PROGRAM(barrier_for_too_many) { wait<<<1, 64>>>(); }
}  // namespace barrier_for_too_many

namespace flag_never_set {
__global__ void wait(volatile int* flags) {
  if (threadIdx.x == 0) flags[1] = 1;
  while (flags[0] == 0) continue;  // finds deadlock
}
PROGRAM(flag_never_set) { wait<<<2, 32>>>(zeros(2)); }
}  // namespace flag_never_set

namespace lock_never_released {
__global__ void update(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) continue;  // finds deadlock
  if (blockIdx.x != 0) atomicExch(lock, 0);
}
PROGRAM(lock_never_released) { update<<<1, 2>>>(zeros(1)); }
}  // namespace lock_never_released

namespace ignored_assertion {
__global__ void require(int count) {
  assert(count > 0);  // finds failure
}
PROGRAM(ignored_assertion) { require<<<1, 1>>>(0); }
}  // namespace ignored_assertion
