#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

#include "harness.h"

constexpr size_t kCount = 10'000'000;

static std::vector<unsigned> input() { return Random(1).values<unsigned>(kCount, 0, 1u << 30); }

static std::vector<unsigned> read(const thrust::device_vector<unsigned>& data) {
  std::vector<unsigned> values(data.size());
  thrust::copy(data.begin(), data.end(), values.begin());
  return values;
}

TEST_CASE(sorts) {
  std::vector<unsigned> values = input();
  thrust::device_vector<unsigned> data(values);
  thrust::sort(data.begin(), data.end());
  std::sort(values.begin(), values.end());
  expect_equal("radix sort", read(data), values);

  const auto by_low_bits = [] __host__ __device__(unsigned a, unsigned b) { return a % 1024 < b % 1024; };
  thrust::stable_sort(data.begin(), data.end(), by_low_bits);
  std::stable_sort(values.begin(), values.end(), by_low_bits);
  expect_equal("merge sort", read(data), values);
}

TEST_CASE(reduces_and_scans) {
  std::vector<unsigned> values = input();
  thrust::device_vector<unsigned> data(values);
  EXPECT_EQ(thrust::reduce(data.begin(), data.end(), 0ull),
            std::accumulate(values.begin(), values.end(), 0ull));
  thrust::inclusive_scan(data.begin(), data.end(), data.begin());
  std::partial_sum(values.begin(), values.end(), values.begin());
  expect_equal("scan", read(data), values);
}

TEST_CASE(selects) {
  std::vector<unsigned> values = input();
  const thrust::device_vector<unsigned> data(values);
  thrust::device_vector<unsigned> kept(kCount);
  const auto keep = [] __host__ __device__(unsigned value) { return value % 3 == 0; };
  kept.erase(thrust::copy_if(data.begin(), data.end(), kept.begin(), keep), kept.end());
  values.erase(std::stable_partition(values.begin(), values.end(), keep), values.end());
  expect_equal("kept", read(kept), values);
}
