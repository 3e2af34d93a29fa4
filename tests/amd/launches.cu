// What a launch gives HIP. The double is a gfx942 with three processors.
#include <cooperative_groups.h>
#include <cuda.h>

#include <set>

#include "recorded.h"

struct alignas(16) Pair {
  short first;
  double second;
};

struct Large {
  int values[2000];
};

__device__ int counter;
__constant__ int factors[4];

__global__ void mixed(char small, Pair pair, int* out) {
  *out = small + pair.first + pair.second + ++counter * factors[small];
}
__global__ void pick(Large large, int* out) { *out = large.values[*out]; }
__global__ void count(int* out) { out[threadIdx.x] = threadIdx.y; }
__global__ void accumulate(float* sum) { atomicAdd(sum, 1.0F); }
__global__ void accumulate_indirectly(float** sum) { atomicAdd(*sum, 1.0F); }
__global__ void allocate(void** out) { *out = malloc(16); }
__global__ void meet() { cooperative_groups::this_grid().sync(); }

__global__ void reverse(int* data) {
  __shared__ int fixed[256];
  extern __shared__ int rest[];
  fixed[threadIdx.x] = rest[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = fixed[threadIdx.x ^ 1] + rest[threadIdx.x ^ 2];
}

// Keeps 160 values alive, which a thread has registers for unless its block is large.
__global__ void hoard(volatile float* data) {
  float values[160];
#pragma unroll
  for (int i = 0; i < 160; ++i) values[i] = data[threadIdx.x + 1024 * i];
#pragma unroll
  for (int i = 0; i < 160; ++i) data[threadIdx.x] = values[i];
}

TEST_CASE(the_argument_is_the_launch_record) {
  const Buffer<int> out(1);
  const Launch launch = LAUNCHES_OF(mixed<<<dim3(5, 6, 7), dim3(8, 3, 2)>>>(3, {-4, 2.5}, out)).at(0);
  EXPECT(launch.grid == (std::array{5U, 6U, 7U}) && launch.block == (std::array{48U, 1U, 1U}) &&
         !launch.is_cooperative);
  EXPECT_EQ(launch.argument.size(), kParametersOffset + 40 + 16);
  EXPECT_EQ(parameter<char>(launch), 3);
  EXPECT_EQ(parameter<short>(launch, 16), -4);
  EXPECT_EQ(parameter<double>(launch, 24), 2.5);
  EXPECT_EQ(parameter<int*>(launch, 32), out.data());
  const LaunchHeader header = header_of(launch);
  EXPECT(header.grid_size[2] == 7 && header.dispatch_size[1] == 6 && header.first_block[0] == 0);
  EXPECT(header.processors == 3 && header.nanoseconds_per_tick == 40 && header.parameter_bytes == 40);
  void *variable = nullptr, *constants = nullptr;
  CHECK_CUDA(cudaGetSymbolAddress(&variable, counter));
  CHECK_CUDA(cudaGetSymbolAddress(&constants, factors));
  EXPECT_EQ(header.constants, reinterpret_cast<uint64_t>(constants));
  EXPECT((std::set{parameter<void*>(launch, 40), parameter<void*>(launch, 48)} ==
          std::set{variable, constants}));
}

TEST_CASE(large_parameters_go_through_device_memory) {
  Large large = {};
  large.values[1999] = 77;
  int seen = 0;
  const auto launches = launches_of([&] { pick<<<1, 1>>>(large, nullptr); },
                                    [&](const Launch& launch) {
                                      seen = read_at<int>(reinterpret_cast<void*>(header_of(launch).record),
                                                          kParametersOffset + 4 * 1999);
                                    });
  EXPECT_EQ(launches.at(0).argument.size(), kParametersOffset);
  EXPECT_EQ(seen, 77);
}

TEST_CASE(a_grid_of_over_four_billion_threads_takes_several_dispatches) {
  unsigned next = 0;
  for (const Launch& part : LAUNCHES_OF(count<<<10'000'000, dim3(32, 32)>>>(nullptr))) {
    EXPECT(header_of(part).first_block[0] == next && header_of(part).grid_size[0] == 10'000'000);
    next += part.grid[0];
  }
  EXPECT_EQ(next, 10'000'000);
}

TEST_CASE(dynamic_shared_memory_is_lds_as_far_as_that_goes) {
  const Launch small = LAUNCHES_OF(reverse<<<2, 256, 5000>>>(nullptr)).at(0);
  EXPECT(small.static_lds_bytes == 1024 && small.dynamic_lds_bytes == 5000 && header_of(small).scratch == 0);
  CHECK_CUDA(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 100'000));
  const Launch full = LAUNCHES_OF(reverse<<<2, 256, 63 * 1024>>>(nullptr)).at(0);
  EXPECT(full.dynamic_lds_bytes == 63 * 1024 && header_of(full).scratch == 0);
  const Launch large = LAUNCHES_OF(reverse<<<2, 256, 100'000>>>(nullptr)).at(0);
  EXPECT(large.dynamic_lds_bytes == 0 && header_of(large).scratch != 0 &&
         header_of(large).dynamic_shared_bytes == 100'000);
}

TEST_CASE(occupancy_and_attributes_come_from_the_code_object) {
  const auto resident = [](auto* kernel, int threads, size_t shared_bytes = 0) {
    int blocks = 0;
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes));
    return blocks;
  };
  // A processor has 32 waves of 64, 512 registers for each lane of its four SIMD units, and 64 KiB of LDS.
  EXPECT_EQ(resident(count, 256), 8);
  EXPECT_EQ(resident(count, 1024), 2);
  EXPECT_EQ(resident(reverse, 256, 15 * 1024), 4);
  EXPECT_EQ(resident(reverse, 256, 15 * 1024 + 4), 3);
  cudaFuncAttributes attributes;
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, hoard));
  EXPECT(attributes.numRegs >= 160 && attributes.localSizeBytes == 0 &&
         attributes.maxThreadsPerBlock == 1024);
  EXPECT_EQ(resident(hoard, 256), 512 / ((attributes.numRegs + 7) / 8 * 8));

  int grid = 0, block = 0;
  CHECK_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count));
  EXPECT(grid == 2 * 3 && block == 1024);
}

TEST_CASE(a_kernel_short_of_registers_still_runs_with_the_largest_block) {
  const Launch small = LAUNCHES_OF(hoard<<<1, 256>>>(nullptr)).at(0);
  const Launch large = LAUNCHES_OF(hoard<<<1, 1024>>>(nullptr)).at(0);
  EXPECT(large.block[0] == 1024 && large.function != small.function);
}

TEST_CASE(a_cooperative_launch_gets_a_fresh_workspace) {
  const auto launch = [](unsigned blocks) {
    return cudaLaunchCooperativeKernel(meet, blocks, dim3(16, 16), nullptr);
  };
  const auto launches =
      launches_of([&] { CHECK_CUDA(launch(3 * 8)), CHECK_CUDA(launch(1)); },
                  [](const Launch& seen) {
                    auto* words = reinterpret_cast<unsigned*>(header_of(seen).grid_workspace);
                    EXPECT(seen.is_cooperative && words[0] == 8 && words[1] == 0);
                    EXPECT_EQ(*reinterpret_cast<unsigned*>(header_of(seen).block_counter), 0);
                    words[1] = *reinterpret_cast<unsigned*>(header_of(seen).block_counter) = 5;
                  });
  EXPECT_EQ(launches.size(), 2);
  EXPECT_ERROR(launch(3 * 8 + 1), cudaErrorCooperativeLaunchTooLarge, "holds 24");
}

TEST_CASE(atomics_that_may_meet_host_memory_get_other_code) {
  const Buffer<float> on_device(1);
  const auto code_of = [](auto* kernel, auto* pointer) {
    return LAUNCHES_OF(kernel<<<1, 32>>>(pointer)).at(0).function;
  };
  const void* direct = code_of(accumulate, on_device.data());
  const void* indirect = code_of(accumulate_indirectly, static_cast<float**>(nullptr));
  const void* plain = code_of(count, static_cast<int*>(nullptr));
  float* managed = nullptr;
  CHECK_CUDA(cudaMallocManaged(&managed, 64));
  EXPECT(code_of(accumulate, managed + 3) != direct && code_of(accumulate, on_device.data()) == direct);
  EXPECT(code_of(accumulate_indirectly, static_cast<float**>(nullptr)) != indirect);
  EXPECT(code_of(count, reinterpret_cast<int*>(managed)) == plain);
  CHECK_CUDA(cudaFree(managed));
  EXPECT(code_of(accumulate_indirectly, static_cast<float**>(nullptr)) == indirect);
}

TEST_CASE(the_heap_starts_empty) {
  const LaunchHeader header = header_of(LAUNCHES_OF(allocate<<<1, 1>>>(nullptr)).at(0));
  EXPECT_EQ(header.heap_words, (8 << 20) / anywarp::gpu_abi::kHeapWordBytes);
  const auto* records = reinterpret_cast<const unsigned*>(header.heap + (8 << 20));
  EXPECT_EQ(std::count(records, records + header.heap_words + 1, 0), header.heap_words + 1);
}

TEST_CASE(the_device_describes_the_gpu) {
  cudaDeviceProp device;
  CHECK_CUDA(cudaGetDeviceProperties(&device, 0));
  EXPECT(std::string(device.name) == "anywarp AMD (Test double)" && device.totalGlobalMem == 1 << 30);
  EXPECT(device.warpSize == 32 && device.multiProcessorCount == 3 &&
         device.maxThreadsPerMultiProcessor == 2048);
  EXPECT(device.sharedMemPerBlockOptin == 65536 && device.l2CacheSize == 4 << 20 &&
         device.managedMemory == 1);
  int has_virtual_memory = 1;
  CHECK_CUDA(
      cuDeviceGetAttribute(&has_virtual_memory, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
  EXPECT_EQ(has_virtual_memory, 0);
  CUdeviceptr range = 0;
  EXPECT_ERROR(cuMemAddressReserve(&range, 2 << 20, 0, 0, 0), CUDA_ERROR_NOT_SUPPORTED, "no virtual memory");
}
