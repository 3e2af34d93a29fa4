// Which kernels fall back to thread mode, and the reason that the user is given.

// TEST: SPIN_LOCK spin_lock 64 avx2
// SPIN_LOCK: thread mode: threads of a warp can wait for each other in a loop ({{.*}}:{{[0-9]+}})
// TEST: LONE_THREAD spin_lock 1 avx2
// LONE_THREAD: vector mode, 1 lanes
extern "C" __global__ void spin_lock(int* lock, volatile int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *total = *total + 1;
  atomicExch(lock, 0);
}

// TEST: RETRY retry 64 avx2
// RETRY: vector mode
extern "C" __global__ void retry(int* product, const int* factors) {
  int seen = *product;
  int expected = 0;
  do {
    expected = seen;
    seen = atomicCAS(product, expected, expected * factors[threadIdx.x]);
  } while (seen != expected);
}

// TEST: WORK_QUEUE work_queue 64 avx2
// WORK_QUEUE: vector mode
extern "C" __global__ void work_queue(int* next, int* out, int n) {
  for (int i = atomicAdd(next, 1); i < n; i = atomicAdd(next, 1)) out[i] = i;
}

// TEST: WHOLE_WARP_POLLS wait_for_flag 64 avx2
// WHOLE_WARP_POLLS: vector mode
extern "C" __global__ void wait_for_flag(const volatile int* flag, int* out) {
  while (*flag == 0) {
  }
  out[threadIdx.x] = 1;
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// TEST: RECURSION recurse 64 avx2
// RECURSION: thread mode: it calls fibonacci(int), which is recursive
extern "C" __global__ void recurse(int* data) { data[threadIdx.x] = fibonacci(data[threadIdx.x]); }

__device__ __noinline__ int look_up(const int* data, int index) {
  int table[9];
  for (int i = 0; i < 9; ++i) table[i] = data[i];
  return table[index % 9];
}

__device__ __noinline__ int scramble(const int* data, int value) {
#pragma unroll
  for (int round = 0; round < 1000; ++round) value = (value ^ value >> 3) * 77 + round;
  return look_up(data, value);
}

// TEST: MANY_COPIES call_often 64 avx2
// MANY_COPIES: thread mode: it calls scramble(int const*, int), which is recursive or too large to inline
extern "C" __global__ void call_often(int* data) {
#pragma unroll
  for (int call = 0; call < 64; ++call) data[threadIdx.x] = scramble(data, data[call]);
}

__device__ void barrier_on_each_side(int* data, bool first) {
  if (first) {
    data[0] = 1;
    asm volatile("barrier.sync 0; // one side" ::: "memory");
    data[1] = 2;
  } else {
    asm volatile("barrier.sync 0; // the other side" ::: "memory");
    data[2] = data[0];
  }
}

// TEST: SPLIT_BARRIER split_within_warp 64 avx2
// SPLIT_BARRIER: thread mode: threads of a warp can wait at different barriers
extern "C" __global__ void split_within_warp(int* data) { barrier_on_each_side(data, threadIdx.x < 7); }

// TEST: SPLIT_BETWEEN_WARPS split_between_warps 128 avx2
// SPLIT_BETWEEN_WARPS: vector mode
extern "C" __global__ void split_between_warps(int* data) { barrier_on_each_side(data, threadIdx.x < 64); }

// TEST: BLOCK_LOCK lock_for_each_block 64 avx2
// BLOCK_LOCK: vector mode
// TEST: ROW_LOCK lock_for_each_block 8x8 avx2
// ROW_LOCK: thread mode: threads of a warp can wait for each other in a loop
extern "C" __global__ void lock_for_each_block(int* lock, volatile int* total) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *total = *total + 1;
  atomicExch(lock, 0);
}

__device__ void pass_on(volatile int* from, volatile int* to) {
  while (*from == 0) {
  }
  *to = *from + 1;
}

// TEST: LOOK_BACK wait_for_block_before 256 avx2
// LOOK_BACK: vector mode
extern "C" __global__ void wait_for_block_before(int* sums) {
  pass_on(&sums[blockIdx.x * 256 + threadIdx.x], &sums[(blockIdx.x + 1) * 256 + threadIdx.x]);
}

// TEST: LANE_CHAIN wait_for_lane_before 256 avx2
// LANE_CHAIN: thread mode: threads of a warp can wait for each other in a loop
extern "C" __global__ void wait_for_lane_before(int* sums) {
  pass_on(&sums[threadIdx.x], &sums[threadIdx.x + 1]);
}
