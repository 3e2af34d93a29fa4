// Code from before __syncwarp, which takes a warp's volatile accesses to happen in lockstep. CUDA no longer
// promises that, but NVIDIA's GPUs still run it and many programs contain it.

#include "threads.cuh"

__global__ void reduce_with_unrolled_tail(unsigned* sums, const unsigned* in) {
  __shared__ unsigned partial[128];
  const unsigned t = threadIdx.x;
  partial[t] = in[this_thread().x()];
  __syncthreads();
  if (t < 64) partial[t] += partial[t + 64];
  __syncthreads();
  if (t < 32) {
    volatile unsigned* const tail = partial;
#pragma unroll
    for (unsigned step = 32; step > 0; step /= 2) tail[t] += tail[t + step];
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

TEST_CASE(reduction_in_the_last_warp) {
  const std::vector<unsigned> values = noise(5 * 128);
  const Buffer<unsigned> in(values), sums(5);
  reduce_with_unrolled_tail<<<5, 128>>>(sums, in);
  std::vector<unsigned> want(5);
  for (size_t i = 0; i < values.size(); ++i) want[i / 128] += values[i];
  expect_equal("sums", sums.read(), want);
}

// Each warp's values follow 32 zeros, so that no lane needs a branch.
__global__ void scan_padded(unsigned* values) {
  __shared__ volatile unsigned padded[3][64];
  volatile unsigned* const own = &padded[threadIdx.x / 32][32 + threadIdx.x % 32];
  own[-32] = 0;
  own[0] = values[threadIdx.x];
  for (int step = 1; step < 32; step *= 2) own[0] += own[-step];
  values[threadIdx.x] = own[0];
}

__global__ void scan_with_conditions(unsigned* values) {
  __shared__ volatile unsigned slots[96];
  const unsigned t = threadIdx.x;
  slots[t] = values[t];
  for (unsigned step = 1; step < 32; step *= 2) {
    if (t % 32 >= step) slots[t] += slots[t - step];
  }
  values[t] = slots[t];
}

static void check_warp_scan(void (*kernel)(unsigned*)) {
  std::vector<unsigned> values = noise(96);
  const Buffer<unsigned> data(values);
  kernel<<<1, 96>>>(data);
  for (size_t i = 0; i < 96; ++i) values[i] += i % 32 == 0 ? 0 : values[i - 1];
  expect_equal("scan", data.read(), values);
}

TEST_CASE(scan_without_branches) { check_warp_scan(scan_padded); }
TEST_CASE(scan_with_branches) { check_warp_scan(scan_with_conditions); }

__global__ void broadcast_from_last_lane(unsigned* values) {
  __shared__ volatile unsigned slots[3];
  const unsigned t = threadIdx.x;
  if (t % 32 == 31) slots[t / 32] = values[t];
  values[t] = slots[t / 32];
}

TEST_CASE(broadcast_through_shared_memory) {
  const std::vector<unsigned> values = noise(96);
  const Buffer<unsigned> data(values);
  broadcast_from_last_lane<<<1, 96>>>(data);
  expect_each("values", data.read(), [&](size_t i) { return values[i | 31]; });
}
