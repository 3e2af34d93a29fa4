// Threads that wait for each other through memory.

#include "threads.cuh"

// Each warp waits for the one after it, so running warps to their end in order would hang.
__global__ void relay_between_warps(unsigned* out) {
  __shared__ volatile unsigned turn;
  __shared__ volatile unsigned baton;
  const unsigned warp = threadIdx.x / 32;
  if (threadIdx.x == 0) {
    turn = blockDim.x / 32 - 1;
    baton = blockIdx.x;
  }
  __syncthreads();
  while (turn != warp) {
  }
  __threadfence_block();
  const unsigned value = mix(baton, warp);
  out[this_thread().x()] = value;
  __syncwarp();
  if (threadIdx.x % 32 == 0) {
    baton = value;
    __threadfence_block();
    turn = warp - 1;
  }
}

TEST_CASE(warps_wait_for_later_warps) {
  const Buffer<unsigned> out(3 * 256);
  relay_between_warps<<<3, 256>>>(out);
  expect_each("out", out.read(), [](size_t i) {
    unsigned value = i / 256;
    for (int warp = 7; warp >= static_cast<int>(i % 256 / 32); --warp) value = mix(value, warp);
    return value;
  });
}

// Two warps hand values back and forth through global memory, and poll with atomics.
__global__ void play_ping_pong(unsigned* ball, unsigned* strokes, unsigned rounds) {
  const unsigned player = threadIdx.x / 32, lane = threadIdx.x % 32;
  volatile unsigned* const own = ball + lane;
  for (unsigned stroke = 1 - player; stroke < rounds; stroke += 2) {
    if (lane == 0) {
      while (atomicAdd(strokes, 0) != stroke) __nanosleep(20);
    }
    __syncwarp();
    __threadfence();
    *own = mix(*own, player);
    __threadfence();
    __syncwarp();
    if (lane == 0) atomicExch(strokes, stroke + 1);
  }
}

TEST_CASE(two_warps_take_turns) {
  std::vector<unsigned> values = noise(32);
  const Buffer<unsigned> ball(values), strokes(1, 0);
  play_ping_pong<<<1, 64>>>(ball, strokes, 50);
  for (unsigned stroke = 0; stroke < 50; ++stroke) {
    for (unsigned& value : values) value = mix(value, 1 - stroke % 2);
  }
  expect_equal("ball", ball.read(), values);
}

// Independent thread scheduling lets a lane wait for another lane of its warp.
__global__ void relay_between_lanes(volatile unsigned* values) {
  const unsigned t = threadIdx.x;
  unsigned after = 0;
  if (t + 1 < blockDim.x) {
    while ((after = values[t + 1]) == 0) {
    }
  }
  values[t] = after + t + 1;
}

TEST_CASE(lanes_wait_for_later_lanes) {
  const Buffer<unsigned> values(40, 0);
  relay_between_lanes<<<1, 40>>>(values);
  expect_each("values", values.read(), [](size_t t) { return (40 * 41 - t * (t + 1)) / 2; });
}

// The first warp scans a ring of mailboxes for work, so the address that it polls keeps changing.
__global__ void collect_from_mailboxes(unsigned* total) {
  __shared__ volatile unsigned mailboxes[4];
  const unsigned warp = threadIdx.x / 32;
  if (threadIdx.x < 4) mailboxes[threadIdx.x] = 0;
  __syncthreads();
  if (warp > 0) {
    if (threadIdx.x % 32 == 0) mailboxes[warp - 1] = 100 + warp;
    return;
  }
  unsigned sum = 0;
  for (unsigned box = 0, seen = 0; seen != 0xf; box = (box + 1) % 4) {
    const unsigned letter = mailboxes[box];
    if (letter == 0 || (seen >> box & 1) != 0) continue;
    seen |= 1 << box;
    sum += letter;
  }
  total[threadIdx.x] = sum;
}

TEST_CASE(warp_polls_several_addresses_in_turn) {
  const Buffer<unsigned> total(32);
  collect_from_mailboxes<<<1, 160>>>(total);
  expect_each("total", total.read(), [](size_t) { return 410; });
}

constexpr unsigned long long kReady = 1ull << 32;

// A chained scan: a block waits for the running total of the block before it.
__global__ void scan_across_blocks(unsigned* out, volatile unsigned long long* totals, const unsigned* in) {
  __shared__ unsigned sum, before;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[this_thread().x()]);
  __syncthreads();
  if (threadIdx.x == 0) {
    unsigned long long seen = kReady;
    if (blockIdx.x > 0) {
      while ((seen = totals[blockIdx.x - 1]) < kReady) {
      }
    }
    before = static_cast<unsigned>(seen);
    totals[blockIdx.x] = kReady | (before + sum);
  }
  __syncthreads();
  out[this_thread().x()] = before;
}

// A look-back: each lane waits for another earlier block, and the warp votes on whether to poll again.
__global__ void look_back_with_a_warp(unsigned* out, volatile unsigned long long* sums, const unsigned* in) {
  const unsigned lane = threadIdx.x;
  unsigned sum = in[this_thread().x()];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(kAllLanes, sum, step);
  if (lane == 0) sums[blockIdx.x] = kReady | sum;
  unsigned before = 0;
  for (int first = blockIdx.x - 1; first >= 0; first -= 32) {
    unsigned long long seen = kReady;
    do {
      if (static_cast<int>(lane) <= first) seen = sums[first - lane];
    } while (__any_sync(kAllLanes, seen < kReady));
    before += static_cast<unsigned>(seen);
  }
  for (int step = 16; step > 0; step /= 2) before += __shfl_xor_sync(kAllLanes, before, step);
  out[this_thread().x()] = before;
}

static void check_block_prefixes(void (*kernel)(unsigned*, volatile unsigned long long*, const unsigned*),
                                 unsigned blocks, unsigned threads) {
  const std::vector<unsigned> values = noise(blocks * threads);
  const Buffer<unsigned> in(values), out(values.size());
  const Buffer<unsigned long long> flags(blocks, 0);
  kernel<<<blocks, threads>>>(out, flags, in);
  std::vector<unsigned> before(values.size() + 1);
  for (size_t i = 0; i < values.size(); ++i) before[i + 1] = before[i] + values[i];
  expect_each("prefix", out.read(), [&](size_t i) { return before[i / threads * threads]; });
}

TEST_CASE(blocks_wait_for_the_block_before) { check_block_prefixes(scan_across_blocks, 300, 96); }
TEST_CASE(blocks_look_back_at_many_blocks) { check_block_prefixes(look_back_with_a_warp, 200, 32); }

__global__ void wait_for_host(volatile unsigned* flags) {
  if (threadIdx.x == 0) flags[0] = 1;
  __threadfence_system();
  while (flags[1] == 0) {
  }
  flags[2 + threadIdx.x] = flags[1] + threadIdx.x;
}

TEST_CASE(kernel_and_host_wait_for_each_other) {
  unsigned* flags = nullptr;
  CHECK_CUDA(cudaMallocHost(&flags, 42 * sizeof(unsigned)));
  memset(flags, 0, 42 * sizeof(unsigned));
  wait_for_host<<<1, 40>>>(flags);
  CHECK_CUDA(cudaGetLastError());
  while (__atomic_load_n(&flags[0], __ATOMIC_ACQUIRE) == 0 && cudaStreamQuery(nullptr) == cudaErrorNotReady) {
  }
  __atomic_store_n(&flags[1], 500, __ATOMIC_RELEASE);
  CHECK_CUDA(cudaDeviceSynchronize());
  expect_each("flags", std::vector<unsigned>(flags + 2, flags + 42), [](size_t t) { return 500 + t; });
  CHECK_CUDA(cudaFreeHost(flags));
}
