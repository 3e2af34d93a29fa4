// Large grids of small blocks, which a device may run together. Each must still behave as if it were alone.

#include "harness.h"

// Odd, so that no number of neighbours divides it.
constexpr unsigned kBlocks = 2051;

__device__ unsigned in_block() { return threadIdx.y * blockDim.x + threadIdx.x; }
__device__ unsigned block_number() { return blockIdx.y * gridDim.x + blockIdx.x; }

// `rounds` of reversal. With `varies`, the count depends on the block, and so do the barriers that it meets.
template <bool kVaries>
__global__ void reverse_in_shared(unsigned* data, unsigned rounds) {
  __shared__ unsigned tile[64];
  const unsigned threads = blockDim.x * blockDim.y, t = in_block();
  if (block_number() % 7 == 3) return;
  unsigned value = data[block_number() * threads + t];
  for (unsigned round = 0; round < rounds + (kVaries ? blockIdx.x % 3 : 0); ++round) {
    tile[t] = value;
    __syncthreads();
    value = tile[threads - 1 - t] + 1;
    __syncthreads();
  }
  data[block_number() * threads + t] = value;
}

TEST_CASE(narrow_blocks_keep_their_own_shared_memory) {
  for (const dim3 block : {dim3(1), dim3(4, 4), dim3(8, 8), dim3(16, 3)}) {
    for (const bool varies : {false, true}) {
      const unsigned threads = block.x * block.y, count = 2 * kBlocks * threads;
      const std::vector<unsigned> before = Random(1).values<unsigned>(count + 64, 0, 1u << 30);
      const Buffer<unsigned> data(before);
      (varies ? reverse_in_shared<true> : reverse_in_shared<false>)<<<dim3(kBlocks, 2), block>>>(data, 3);
      expect_each(Text("%ux%u, %d", block.x, block.y, varies), data.read(), [&](size_t i) {
        const unsigned number = i / threads, t = i % threads;
        if (i >= count || number % 7 == 3) return before[i];
        const unsigned rounds = 3 + (varies ? number % kBlocks % 3 : 0);
        return before[number * threads + (rounds % 2 != 0 ? threads - 1 - t : t)] + rounds;
      });
    }
  }
}

__global__ void meet_at_an_extra_barrier(unsigned* data) {
  __shared__ unsigned tile[16];
  unsigned* own = data + blockIdx.x * 16 + in_block();
  if (blockIdx.x % 2 == 0) {
    if (threadIdx.y == 1) return;
    __syncthreads();
  }
  tile[in_block()] = *own;
  __syncthreads();
  *own = tile[in_block() ^ (blockIdx.x % 2 == 0 ? 1 : 8)];
}

TEST_CASE(a_barrier_of_one_block_does_not_release_its_neighbour) {
  const std::vector<unsigned> before = Random(8).values<unsigned>(kBlocks * 16, 0, 1u << 30);
  const Buffer<unsigned> data(before);
  meet_at_an_extra_barrier<<<kBlocks, dim3(8, 2)>>>(data);
  expect_each("swapped", data.read(), [&](size_t i) {
    return before[i / 16 % 2 != 0 ? i ^ 8 : i % 16 < 8 ? i ^ 1 : i];
  });
}

__global__ void swap_through_generic_pointer(unsigned* data, unsigned* spare, bool uses_spare) {
  __shared__ unsigned tile[8];
  unsigned* own = data + blockIdx.x * 8;
  unsigned* space = uses_spare ? spare + blockIdx.x * 8 : tile;
  space[threadIdx.x] = own[threadIdx.x];
  __syncthreads();
  own[threadIdx.x] = space[threadIdx.x ^ 1];
}

TEST_CASE(narrow_blocks_reach_their_own_shared_memory_by_generic_pointers) {
  const std::vector<unsigned> before = Random(7).values<unsigned>(kBlocks * 8, 0, 1u << 30);
  const Buffer<unsigned> data(before), spare(before.size());
  swap_through_generic_pointer<<<kBlocks, 8>>>(data, spare, false);
  expect_each("swapped", data.read(), [&](size_t i) { return before[i ^ 1]; });
}

struct alignas(8) Shorts {
  unsigned short values[8];
};

__global__ void sum_up_locally(Shorts* data, int count) {
  Shorts own = data[blockIdx.x * blockDim.x + threadIdx.x];
  for (int i = 1; i < count; ++i) own.values[i] += own.values[i - 1];
  data[blockIdx.x * blockDim.x + threadIdx.x] = own;
}

TEST_CASE(narrow_blocks_keep_their_own_local_memory) {
  std::vector<unsigned short> values = Random(2).values<unsigned short>(kBlocks * 8 * 8, 0, 60000);
  const Buffer<unsigned short> data(values);
  sum_up_locally<<<kBlocks, 8>>>(reinterpret_cast<Shorts*>(static_cast<unsigned short*>(data)), 7);
  for (size_t i = 0; i < values.size(); ++i) values[i] += i % 8 != 0 && i % 8 < 7 ? values[i - 1] : 0;
  expect_each("sums", data.read(), [&](size_t i) { return values[i]; });
}

// The sums go to the end of dynamic shared memory, however much there is.
__global__ void sum_over_grid(const unsigned* in, unsigned* sums, unsigned n, unsigned words) {
  extern __shared__ unsigned space[];
  unsigned* partial = space + words - blockDim.x;
  unsigned sum = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += in[i];
  partial[threadIdx.x] = sum;
  for (unsigned step = blockDim.x / 2; step >= 1u << blockIdx.x % 2; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0] + (blockIdx.x % 2 != 0 ? partial[1] : 0);
}

TEST_CASE(blocks_of_a_grid_stride_loop_keep_their_own_shared_memory) {
  constexpr unsigned kThreads = 64, kCount = 3 * kBlocks * kThreads + 777;
  const std::vector<unsigned> values = Random(3).values<unsigned>(kCount, 0, 1u << 30);
  std::vector<unsigned> expected(kBlocks + 1, 0);
  for (unsigned i = 0; i < kCount; ++i) expected[i / kThreads % kBlocks] += values[i];
  const Buffer<unsigned> in(values);
  for (const unsigned words : {kThreads, 1500u, 7000u}) {
    const Buffer<unsigned> sums(kBlocks + 1, 0);
    sum_over_grid<<<kBlocks, kThreads, words * sizeof(unsigned)>>>(in, sums, kCount, words);
    expect_each(Text("%u words", words), sums.read(), [&](size_t i) { return expected[i]; });
  }
}

// Values trade places round a loop, and an old one outlives its successor.
template <typename Wait>
__host__ __device__ unsigned rotate_values(unsigned a, unsigned rounds, Wait wait) {
  unsigned b = a * 3, c = a ^ 5, last = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned next = a * 7 + c;
    wait();
    last = a;
    if (round % 3 == 1 || a % 4 == 0) {
      const unsigned old = b;
      b = c;
      c = old;
    }
    wait();
    a = b + last;
    b = next;
  }
  return a + 11 * b + 13 * c + 17 * last;
}

struct WaitForBlock {
  __device__ void operator()() const { __syncthreads(); }
};

__global__ void rotate_across_barriers(unsigned* data, unsigned rounds) {
  data[threadIdx.x] = rotate_values(data[threadIdx.x], rounds, WaitForBlock());
}

TEST_CASE(values_trade_places_across_barriers) {
  const std::vector<unsigned> values = Random(4).values<unsigned>(128, 0, 1u << 30);
  for (const unsigned rounds : {0u, 1u, 8u}) {
    const Buffer<unsigned> data(values);
    rotate_across_barriers<<<1, 128>>>(data, rounds);
    expect_each(Text("%u rounds", rounds), data.read(),
                [&](size_t i) { return rotate_values(values[i], rounds, [] {}); });
  }
}

constexpr int kPatch = 8, kSide = 16 * kPatch, kDepth = 4;

// Each thread has more sums than any processor has registers, and each sum has its own order of roundings.
__global__ void multiply_patches(const float* a, const float* b, float* c, int depth) {
  __shared__ float tile_a[kDepth * kSide], tile_b[kDepth * kSide];
  const int row = threadIdx.x / 16 * kPatch, column = threadIdx.x % 16 * kPatch;
  float sums[kPatch * kPatch] = {};
  for (int start = 0; start < depth; start += kDepth) {
    for (int i = threadIdx.x; i < kDepth * kSide; i += blockDim.x) {
      tile_a[i] = a[start * kSide + i];
      tile_b[i] = b[start * kSide + i];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
#pragma unroll
      for (int i = 0; i < kPatch * kPatch; ++i)
        sums[i] =
            fmaf(tile_a[k * kSide + row + i / kPatch], tile_b[k * kSide + column + i % kPatch], sums[i]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < kPatch * kPatch; ++i) c[(row + i / kPatch) * kSide + column + i % kPatch] = sums[i];
}

TEST_CASE(a_register_tiled_product_keeps_the_order_of_each_sum) {
  constexpr int kLength = 3 * kDepth;
  const std::vector<float> a = Random(5).values<float>(kLength * kSide, -1, 1);
  const std::vector<float> b = Random(6).values<float>(kLength * kSide, -1, 1);
  const Buffer<float> left(a), right(b), product(kSide * kSide);
  multiply_patches<<<1, 256>>>(left, right, product, kLength);
  expect_each("product", product.read(), [&](size_t i) {
    float sum = 0;
    for (int k = 0; k < kLength; ++k) sum = fmaf(a[k * kSide + i / kSide], b[k * kSide + i % kSide], sum);
    return sum;
  });
}
