// Device and kernel attributes, occupancy, ways to launch, and the last error.
#include <cuda_profiler_api.h>

#include <cfenv>

#include "harness.h"

__global__ void __launch_bounds__(128) reverse(int* values) {
  __shared__ int fixed[100];
  extern __shared__ int dynamic[];
  const int last = values[100];
  fixed[threadIdx.x] = values[threadIdx.x];
  dynamic[last - threadIdx.x] = 1000;
  __syncthreads();
  values[threadIdx.x] = fixed[99 - threadIdx.x] + dynamic[last - 99 + threadIdx.x];
}

__global__ void count_threads(int* total) { atomicAdd(total, 1); }

__global__ void divide(float* values) { values[0] /= values[1]; }

TEST_CASE(properties_agree_with_attributes) {
  cudaDeviceProp properties;
  CHECK_CUDA(cudaGetDeviceProperties(&properties, 0));
  const auto attribute = [](cudaDeviceAttr which) {
    int value = -1;
    CHECK_CUDA(cudaDeviceGetAttribute(&value, which, 0));
    return value;
  };
  EXPECT(properties.name[0] != '\0' && properties.major >= 8 && properties.multiProcessorCount >= 1);
  EXPECT_EQ(properties.warpSize, 32);
  EXPECT_EQ(properties.maxThreadsPerBlock, 1024);
  EXPECT_EQ(properties.maxThreadsDim[2], 64);
  EXPECT_EQ(properties.maxGridSize[1], 65535);
  EXPECT_EQ(properties.sharedMemPerBlock, 48 * 1024);
  EXPECT_EQ(properties.totalConstMem, 64 * 1024);
  EXPECT_EQ(properties.multiProcessorCount, attribute(cudaDevAttrMultiProcessorCount));
  EXPECT_EQ(properties.sharedMemPerBlockOptin, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  EXPECT(attribute(cudaDevAttrClockRate) > 0);
}

TEST_CASE(a_kernel_reports_its_resources) {
  cudaFuncAttributes attributes;
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, reverse));
  EXPECT_EQ(attributes.sharedSizeBytes, 400);
  EXPECT_EQ(attributes.maxThreadsPerBlock, 128);
  EXPECT_EQ(attributes.ptxVersion, 80);
  EXPECT_EQ(attributes.maxDynamicSharedSizeBytes, 48 * 1024 - 400);
}

TEST_CASE(a_kernel_can_opt_in_to_more_shared_memory) {
  constexpr int kBytes = 96 * 1024;
  std::vector<int> values(101);
  for (int i = 0; i < 100; ++i) values[i] = i;
  values[100] = kBytes / sizeof(int) - 1;
  Buffer<int> data(values);
  reverse<<<1, 100, kBytes>>>(data);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  CHECK_CUDA(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  reverse<<<1, 100, kBytes>>>(data);
  expect_each("values", data.read(), [&](size_t i) { return i < 100 ? 1099 - i : values[100]; });
}

TEST_CASE(the_suggested_shape_can_be_launched) {
  int grid = 0, block = 0, resident = 0;
  CHECK_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count_threads));
  CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, count_threads, block, 0));
  EXPECT(grid >= 1 && resident >= 1);
  Buffer<int> total(1, 0);
  const cudaLaunchConfig_t config = {dim3(grid), dim3(block), 0, nullptr, nullptr, 0};
  CHECK_CUDA(cudaLaunchKernelEx(&config, count_threads, total.data()));
  EXPECT_EQ(total.read()[0], grid * block);
}

TEST_CASE(one_kernel_runs_with_many_block_shapes) {
  for (unsigned width = 1; width <= 12; ++width) {
    Buffer<int> total(1, 0);
    const dim3 block(7 * width, width > 10 ? 3 : 1);
    count_threads<<<dim3(3, 2, 2), block>>>(total);
    EXPECT_EQ(total.read()[0], 12 * block.x * block.y);
  }
}

TEST_CASE(the_hosts_rounding_mode_does_not_reach_kernels) {
  Buffer<float> values(std::vector<float>{1, 3});
  std::fesetround(FE_DOWNWARD);
  divide<<<1, 1>>>(values);
  const float third = values.read()[0];
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(third, 0x1.555556p-2F);
}

TEST_CASE(only_reading_it_clears_the_last_error) {
  EXPECT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
  CHECK_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT(strcmp(cudaGetErrorName(cudaErrorInvalidDevice), "cudaErrorInvalidDevice") == 0);
  EXPECT(strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory") == 0);
}

TEST_CASE(limits_and_the_profiler_calls_are_accepted) {
  size_t bytes = 0;
  CHECK_CUDA(cudaProfilerStart());
  CHECK_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  CHECK_CUDA(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  CHECK_CUDA(cudaProfilerStop());
  EXPECT_EQ(bytes, 4096);
}
