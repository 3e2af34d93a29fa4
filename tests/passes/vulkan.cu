// What the SPIR-V target makes of common kernels, on devices that CI cannot run. The text is its last IR.

#include <cstdio>

// TEST: NATIVE_WARPS sum_warps 128 vulkan32
// NATIVE_WARPS-NOT: @gpu.any
// NATIVE_WARPS: call i32 @gpu.shuffle
// NATIVE_WARPS-NOT: exchange_barrier
// NATIVE_WARPS: vector mode, 32 lanes
// TEST: HALF_WAVES sum_warps 128 vulkan64
// HALF_WAVES: call i1 @gpu.any
// HALF_WAVES: call i32 @gpu.shuffle
// HALF_WAVES-NOT: exchange_barrier
// HALF_WAVES: vector mode, 64 lanes
extern "C" __global__ void sum_warps(int* data) {
  if (threadIdx.x >= 32) return;
  int sum = data[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  data[threadIdx.x] = sum;
}

// TEST: ONE_BARRIER swap_vectors 64 vulkan8
// ONE_BARRIER: call void @gpu.exchange_barrier
// ONE_BARRIER-NOT: call void @gpu.exchange_barrier
extern "C" __global__ void swap_vectors(int4* data) {
  const int4 v = data[threadIdx.x];
  const auto swap = [](int value) { return __shfl_xor_sync(~0U, value, 16); };
  data[threadIdx.x] = {swap(v.x), swap(v.y), swap(v.z), swap(v.w)};
}

// TEST: UNIFORM_LOOP smooth 64 vulkan32
// UNIFORM_LOOP-NOT: {{atomicrmw|@gpu.ballot|icmp eq i64}}
// UNIFORM_LOOP: vector mode
extern "C" __global__ void smooth(float* data, int rounds) {
  __shared__ float tile[64];
  float* const own = tile + threadIdx.x;
  *own = data[threadIdx.x];
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    const float other = tile[threadIdx.x ^ 1];
    __syncthreads();
    *own += other;
  }
  data[threadIdx.x] = *own;
}

// TEST: CHAINED_SCAN chain 128 vulkan8
// CHAINED_SCAN: vector mode
extern "C" __global__ void chain(volatile int* totals, int* out) {
  int before = 0;
  while (blockIdx.x > 0 && (before = totals[(blockIdx.x - 1) * 128 + threadIdx.x]) == 0) {
  }
  totals[blockIdx.x * 128 + threadIdx.x] = before + 1;
  out[threadIdx.x] = before;
}

// TEST: NEIGHBOURS relay 128 vulkan32
// NEIGHBOURS: thread mode: threads of a block can wait for each other in a loop
extern "C" __global__ void relay(volatile int* flags) {
  const unsigned id = blockIdx.x * 128 + threadIdx.x;
  while (flags[id] == 0) {
  }
  flags[id + 1] = 1;
}

// TEST: PRINTS greet 128 vulkan8
// PRINTS: vector mode
extern "C" __global__ void greet(const char* name) { printf("%s %d\n", name, threadIdx.x); }

// TEST: NO_RACE sum_tree 256 vulkan32
// NO_RACE-COUNT-4: call void @gpu.workgroup_barrier
// NO_RACE-NOT: call void @gpu.workgroup_barrier
extern "C" __global__ void sum_tree(int* data) {
  __shared__ int sums[256];
  sums[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
#pragma unroll
  for (unsigned half = 128; half >= 32; half /= 2) {
    if (threadIdx.x >= 256 - half) sums[threadIdx.x] += sums[threadIdx.x - half];
    __syncthreads();
  }
  data[threadIdx.x] = sums[255 - threadIdx.x];
}
