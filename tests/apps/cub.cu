#include <algorithm>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <numeric>

#include "harness.h"

constexpr int kCount = 10'000'000;
constexpr unsigned kLimit = 1u << 30;

static std::vector<unsigned> input() { return Random(2).values<unsigned>(kCount, 0, kLimit - 1); }

// CUB's algorithms first say how much storage they need.
template <typename Algorithm>
static void run(Algorithm algorithm) {
  size_t bytes = 0;
  CHECK_CUDA(algorithm(nullptr, bytes));
  const Buffer<char> storage(bytes);
  CHECK_CUDA(algorithm(storage.data(), bytes));
  synchronize();
}

TEST_CASE(sorts) {
  std::vector<unsigned> values = input();
  const Buffer<unsigned> in(values), out(kCount);
  run([&](void* p, size_t& n) {
    return cub::DeviceRadixSort::SortKeys(p, n, in.data(), out.data(), kCount);
  });
  std::sort(values.begin(), values.end());
  expect_equal("sorted", out.read(), values);
}

TEST_CASE(reduces_and_scans) {
  std::vector<unsigned> values = input();
  const Buffer<unsigned> in(values), out(kCount), sum(1);
  run([&](void* p, size_t& n) { return cub::DeviceReduce::Sum(p, n, in.data(), sum.data(), kCount); });
  run([&](void* p, size_t& n) { return cub::DeviceScan::InclusiveSum(p, n, in.data(), out.data(), kCount); });
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT_EQ(sum.read()[0], values.back());
  expect_equal("scan", out.read(), values);
}

TEST_CASE(selects) {
  std::vector<unsigned> values = input();
  const Buffer<unsigned> in(values), out(kCount), count(1);
  const auto keep = [] __host__ __device__(unsigned value) { return value % 3 == 0; };
  run([&](void* p, size_t& n) {
    return cub::DeviceSelect::If(p, n, in.data(), out.data(), count.data(), kCount, keep);
  });
  values.erase(std::stable_partition(values.begin(), values.end(), keep), values.end());
  std::vector<unsigned> kept = out.read();
  kept.resize(count.read()[0]);
  expect_equal("kept", kept, values);
}

TEST_CASE(counts_a_histogram) {
  constexpr int kBins = 256;
  const std::vector<unsigned> values = input();
  const Buffer<unsigned> in(values), bins(kBins);
  run([&](void* p, size_t& n) {
    return cub::DeviceHistogram::HistogramEven(p, n, in.data(), bins.data(), kBins + 1, 0u, kLimit, kCount);
  });
  std::vector<unsigned> counts(kBins);
  for (const unsigned value : values) ++counts[value / (kLimit / kBins)];
  expect_equal("bins", bins.read(), counts);
}

__global__ void add_up(unsigned* total) {
  cuda::atomic_ref<unsigned, cuda::thread_scope_device>(*total).fetch_add(threadIdx.x);
}

TEST_CASE(libcudacxx_atomics_add_up) {
  const Buffer<unsigned> total(1, 0u);
  add_up<<<10, 100>>>(total);
  EXPECT_EQ(total.read()[0], 10 * 4950);
}
