// Neighbouring warps that go different ways. On some GPUs they are the two halves of one wave.

#include <mma.h>

#include "threads.cuh"

constexpr unsigned kThreads = 160;

// As llama.cpp's attention does, some warps come to a barrier only so that the others can go on.
__global__ void combine_in_turns(unsigned* out, const unsigned* in, unsigned rounds) {
  __shared__ unsigned slots[kThreads];
  const unsigned t = threadIdx.y * 32 + threadIdx.x;
  unsigned value = in[t];
  for (unsigned round = 0; round < rounds; ++round) {
    if (threadIdx.y % 2 == round % 2) {
      const unsigned kept = __shfl_xor_sync(kAllLanes, value, 1);
      __syncthreads();
      value = kept + slots[(t + 32) % 128];
      __syncthreads();
    } else {
      slots[t] = value * 3;
      asm volatile("bar.sync 0;" ::: "memory");
      value += round;
      asm volatile("bar.sync 0;" ::: "memory");
    }
  }
  out[t] = value;
}

TEST_CASE(they_meet_at_barriers_in_different_branches) {
  constexpr unsigned kRounds = 5;
  std::vector<unsigned> values = noise(128);
  const Buffer<unsigned> in(values), out(128);
  combine_in_turns<<<1, dim3(32, 4)>>>(out, in, kRounds);
  for (unsigned round = 0; round < kRounds; ++round) {
    const std::vector<unsigned> old = values;
    for (unsigned t = 0; t < 128; ++t)
      values[t] = t / 32 % 2 == round % 2 ? old[t ^ 1] + old[(t + 32) % 128] * 3 : old[t] + round;
  }
  expect_equal("out", out.read(), values);
}

__global__ void vote_apart(unsigned* out, const unsigned* in) {
  const unsigned value = in[threadIdx.x];
  unsigned result = 0;
  if (threadIdx.x / 32 % 2 == 0) {
    result = __ballot_sync(kAllLanes, value & 1);
  } else if (threadIdx.x % 32 < 20) {
    result = __ballot_sync(0xFFFFF, value & 2) ^ __shfl_sync(0xFFFFF, value, 19);
  }
  out[threadIdx.x] = result;
}

TEST_CASE(each_has_its_own_votes_and_lanes) {
  const std::vector<unsigned> values = noise(kThreads);
  const Buffer<unsigned> in(values), out(kThreads);
  vote_apart<<<1, kThreads>>>(out, in);
  expect_each("out", out.read(), [&](size_t t) {
    const unsigned* warp = &values[t / 32 * 32];
    const unsigned is_odd = t / 32 % 2;
    unsigned votes = 0;
    for (unsigned lane = 0; lane < (is_odd ? 20 : 32); ++lane) votes |= (warp[lane] >> is_odd & 1) << lane;
    return !is_odd ? votes : t % 32 < 20 ? votes ^ warp[19] : 0;
  });
}

// Warp w sums w + 1 products, but for the second, which leaves at once.
__global__ void multiply_for_different_times(float* out, const half* factors) {
  using namespace nvcuda::wmma;
  const unsigned warp = threadIdx.x / 32;
  if (warp == 1) return;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
  for (unsigned step = 0; step <= warp; ++step) {
    load_matrix_sync(a, factors + 256 * step, 16);
    load_matrix_sync(b, factors + 256 * warp, 16);
    mma_sync(sums, a, b, sums);
  }
  store_matrix_sync(out + 256 * warp, sums, 16, mem_row_major);
}

TEST_CASE(each_multiplies_its_own_matrices) {
  constexpr unsigned kElements = kThreads / 32 * 256;
  const std::vector<int> numbers = Random(1).values<int>(kElements, -8, 8);
  const Buffer<half> factors(std::vector<half>(numbers.begin(), numbers.end()));
  const Buffer<float> out(kElements);
  multiply_for_different_times<<<1, kThreads>>>(out, factors);
  expect_each("out", out.read(), [&](size_t i) {
    const size_t warp = i / 256, row = i / 16 % 16, column = i % 16;
    int sum = 0;
    for (size_t k = 0; k < 16 * (warp + 1); ++k)
      sum += numbers[k / 16 * 256 + row * 16 + k % 16] * numbers[warp * 256 + k % 16 * 16 + column];
    return warp == 1 ? unwritten<float>() : static_cast<float>(sum);
  });
}
