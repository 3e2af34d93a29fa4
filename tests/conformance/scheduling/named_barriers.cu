// Barriers for part of a block, and mbarrier objects.

#include "harness.h"

constexpr int kRounds = 5;

__device__ void sync(int barrier, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}
__device__ void arrive(int barrier, int threads) {
  asm volatile("barrier.arrive %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

// The last warp produces for the first two. The third waits for the whole block meanwhile.
__global__ void produce_and_consume(int* out) {
  __shared__ int slot[32], totals[64];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int total = 0;
  for (int round = 0; round < kRounds && warp != 2; ++round) {
    if (warp == 3) {
      slot[lane] = (round + 1) * lane;
      arrive(1, 96);
      sync(2, 96);
    } else {
      sync(1, 96);
      totals[threadIdx.x] = total += slot[31 - lane];
      arrive(2, 96);
    }
  }
  __syncthreads();
  out[blockIdx.x * 128 + threadIdx.x] = totals[threadIdx.x % 64];
}

TEST_CASE(a_producer_and_its_consumers) {
  const Buffer<int> out(3 * 128);
  produce_and_consume<<<3, 128>>>(out);
  expect_each("out", out.read(), [](size_t i) { return (31 - i % 32) * kRounds * (kRounds + 1) / 2; });
}

// Each pair of warps has its own barrier, and some lanes have exited.
__global__ void reduce_in_pairs(int* out) {
  if (threadIdx.x % 32 >= 30) return;
  const int pair = threadIdx.x / 64;
  int count, all, any;
  asm volatile(
      "{ .reg .pred p, q; setp.ne.u32 p, %4, 0; bar.red.popc.u32 %0, %3, 64, p;"
      "barrier.red.and.pred q, %3, 64, p; selp.u32 %1, 1, 0, q;"
      "bar.red.or.pred q, %3, 64, p; selp.u32 %2, 1, 0, q; }"
      : "=&r"(count), "=&r"(all), "=&r"(any)
      : "r"(pair + 1), "r"(int{threadIdx.x % 2 < pair}));
  out[threadIdx.x] = 100 * count + 10 * all + any;
}

TEST_CASE(reductions_over_some_warps) {
  const Buffer<int> out(192, -1);
  reduce_in_pairs<<<1, 192>>>(out);
  const int by_pair[] = {0, 3001, 6011};
  expect_each("out", out.read(), [&](size_t i) { return i % 32 >= 30 ? -1 : by_pair[i / 64]; });
}

__device__ void arrive_and_wait(uint64_t* object) {
  asm volatile(
      "{ .reg .b64 state; .reg .pred done; mbarrier.arrive.b64 state, [%0];"
      "again: mbarrier.test_wait.b64 done, [%0], state; @!done bra again; }" ::"l"(object)
      : "memory");
}

// Each round passes the values on by 33 threads. The threads from 100 up drop out first.
__global__ void rotate_with_mbarrier(int* out) {
  __shared__ uint64_t object;
  __shared__ int values[100];
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(&object), "r"(blockDim.x) : "memory");
  __syncthreads();
  if (threadIdx.x >= 100) {
    asm volatile("mbarrier.arrive_drop.b64 _, [%0];" ::"l"(&object) : "memory");
    return;
  }
  int value = threadIdx.x;
  for (int round = 0; round < kRounds; ++round) {
    values[threadIdx.x] = value;
    arrive_and_wait(&object);
    value = values[(threadIdx.x + 33) % 100];
    arrive_and_wait(&object);
  }
  out[threadIdx.x] = value;
}

TEST_CASE(phases_of_an_mbarrier) {
  const Buffer<int> out(100);
  for (const int threads : {100, 160}) {
    rotate_with_mbarrier<<<1, threads>>>(out);
    expect_each("out", out.read(), [](size_t i) { return (i + 33 * kRounds) % 100; });
  }
}

// The two sides of the branch must meet in one shuffle.
__global__ void meet_across_branches(int* out) {
  if (threadIdx.x % 3 == 0) {
    asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1;" : "=r"(out[threadIdx.x]) : "r"(threadIdx.x + 100));
  } else {
    asm volatile("shfl.sync.bfly.b32 %0, %1, 2, 31, -1;" : "=r"(out[threadIdx.x]) : "r"(threadIdx.x));
  }
}

TEST_CASE(shuffles_meet_across_branches) {
  const Buffer<int> out(64);
  meet_across_branches<<<1, 64>>>(out);
  expect_each("out", out.read(), [](size_t i) {
    const size_t source = i ^ (i % 3 == 0 ? 1 : 2);
    return source + (source % 3 == 0 ? 100 : 0);
  });
}
