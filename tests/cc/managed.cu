#include "harness.h"

struct Pair {
  int first;
  double second;
};

__managed__ int counter = 5;
__device__ __managed__ Pair pairs[4] = {{1, 1.5}, {2, 2.5}};
static __managed__ int* pointer;
template <class T>
__managed__ T scale = 3;

static const int counter_at_start = counter;

__global__ void update() {
  atomicAdd(&counter, 1);
  pairs[threadIdx.x].second *= scale<double>;
  if (threadIdx.x == 0) *pointer += 10;
}

TEST_CASE(host_and_device_share_managed_variables) {
  EXPECT_EQ(counter_at_start, 5);
  counter *= 2;
  pairs[3] = {4, 4.5};
  pointer = counter > 0 ? &pairs[1].first : &counter;
  update<<<1, 4>>>();
  synchronize();
  EXPECT_EQ(counter, 14);
  EXPECT_EQ(pairs[0].second, 4.5);
  EXPECT_EQ(pairs[1].first, 12);
  EXPECT_EQ(pairs[3].second, 13.5);
}

TEST_CASE(managed_variables_are_symbols_and_have_addresses) {
  const int value = 77;
  CHECK_CUDA(cudaMemcpyToSymbol(counter, &value, sizeof value));
  int* addresses[] = {&counter, &pairs[2].first};
  *addresses[1] = *addresses[0];
  EXPECT_EQ(pairs[2].first, 77);
}
