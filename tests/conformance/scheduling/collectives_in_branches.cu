// Barriers and warp operations in divergent branches, where only the data says who waits for whom.

#include "threads.cuh"

// The condition is the same for the whole block, but no compiler can see that.
__global__ void exchange_under_loaded_condition(unsigned* out, const unsigned* in, const unsigned* choices) {
  const unsigned i = this_thread().in_grid();
  unsigned value = in[i];
  if (choices[i] == 0) {
    value = exchange(value, (threadIdx.x + 1) % 100) + 1;
  } else if (choices[i] == 1) {
    value = exchange(value * 3, 99 - threadIdx.x);
  }
  out[i] = value + exchange(in[i], 50);
}

TEST_CASE(barriers_under_a_condition_that_only_looks_divergent) {
  const std::vector<unsigned> values = noise(600);
  std::vector<unsigned> choices(600);
  for (size_t i = 0; i < 600; ++i) choices[i] = i / 100 % 3;
  const Buffer<unsigned> in(values), device_choices(choices), out(600);
  exchange_under_loaded_condition<<<6, 100>>>(out, in, device_choices);
  expect_each("out", out.read(), [&](size_t i) {
    const unsigned* block = &values[i / 100 * 100];
    const unsigned t = i % 100, results[] = {block[(t + 1) % 100] + 1, block[99 - t] * 3, block[t]};
    return results[choices[i]] + block[50];
  });
}

__global__ void shuffle_in_each_branch(unsigned* out, const unsigned* in) {
  const unsigned value = in[threadIdx.x];
  const bool odd = value & 1;
  const unsigned odd_lanes = __ballot_sync(kAllLanes, odd);
  if (odd) {
    out[threadIdx.x] = __shfl_sync(odd_lanes, value, __ffs(odd_lanes) - 1);
  } else {
    out[threadIdx.x] = ~__shfl_sync(~odd_lanes, value, 31 - __clz(~odd_lanes));
  }
}

TEST_CASE(each_branch_has_its_own_members) {
  const std::vector<unsigned> values = noise(128);
  const Buffer<unsigned> in(values), out(128);
  shuffle_in_each_branch<<<1, 128>>>(out, in);
  expect_each("out", out.read(), [&](size_t i) {
    const bool odd = values[i] & 1;
    size_t source = odd ? i / 32 * 32 : i | 31;
    while ((values[source] & 1) != odd) source += odd ? 1 : -1;
    return odd ? values[source] : ~values[source];
  });
}

// Spare threads pad the tile and return. The others read the padding after a barrier.
template <bool kInShared>
__global__ void pad_and_return(unsigned* out, unsigned* scratch, unsigned n) {
  __shared__ unsigned shared_tile[100];
  unsigned* const tile = kInShared ? shared_tile : scratch + 100 * blockIdx.x;
  const unsigned t = threadIdx.x;
  if (t >= n) {
    tile[t] = 7 * t + blockIdx.x;
    return;
  }
  tile[t] = t;
  __syncthreads();
  out[blockIdx.x * n + t] = tile[t + 5];
}

TEST_CASE(writes_of_exited_threads_are_seen) {
  for (const auto kernel : {pad_and_return<true>, pad_and_return<false>}) {
    for (const unsigned n : {10, 32, 77}) {
      const Buffer<unsigned> out(3 * n), scratch(300);
      kernel<<<3, 100>>>(out, scratch, n);
      expect_each(Text("%u stay", n), out.read(), [&](size_t i) {
        const unsigned source = i % n + 5;
        return source < n ? source : 7 * source + i / n;
      });
    }
  }
}
