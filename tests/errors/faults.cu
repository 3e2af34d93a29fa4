// Kernels that fail as they run. Each case starts with a new context.
#include <cassert>

#include "expect_error.h"

__global__ void store(int* out, long index) {
  if (blockIdx.x == gridDim.x - 1) out[index + threadIdx.x] = 1;
}

__global__ void store_shared(int* out, int index) {
  __shared__ int values[32];
  values[index + threadIdx.x] = 1;
  __syncthreads();
  *out = values[0];
}

__global__ void check_id(unsigned forbidden) { assert(blockIdx.x * blockDim.x + threadIdx.x != forbidden); }

__global__ void trap() { __trap(); }

__global__ void print(const char* text) { printf("%s\n", text); }

// The other blocks wait for a flag that the first, which faults, never sets.
__global__ void wait_for_first_block(volatile int* flag, int* nowhere) {
  if (blockIdx.x == 0) {
    *nowhere = 1;
    __threadfence();
    *flag = 1;
  }
  while (*flag == 0) {
  }
}

__device__ __noinline__ int descend(volatile int* above, int depth) {
  volatile int frame[64];
  frame[depth % 64] = above[0];
  return depth == 0 ? 0 : descend(frame, depth - 1) + frame[1];
}

__global__ void recurse(int* out, int depth) { *out = descend(out, depth); }

__global__ void free_twice(void* volatile* slot) {
  *slot = malloc(8);
  free(*slot);
  free(*slot);
}

static int* fresh_memory(size_t bytes = 256) {
  int* pointer = nullptr;
  CHECK_CUDA(cudaDeviceReset());
  CHECK_CUDA(cudaMalloc(&pointer, bytes));
  CHECK_CUDA(cudaMemset(pointer, 0, bytes));
  return pointer;
}

TEST_CASE(a_second_free_is_reported) {
  auto* slot = reinterpret_cast<void**>(fresh_memory());
  EXPECT_FAULT((free_twice<<<1, 1>>>(slot)), cudaErrorLaunchFailure, "free_twice", "freed");
}

TEST_CASE(unmapped_memory_is_named) {
  fresh_memory();
  EXPECT_FAULT((store<<<100, 32>>>(nullptr, 4)), cudaErrorIllegalAddress, "store", "block [99,0,0]",
               "null pointer");
  int* large = fresh_memory(4 << 20);
  EXPECT_FAULT((store<<<1, 32>>>(large, 7 << 18)), cudaErrorIllegalAddress,
               "from an allocation of 4194304 bytes");
  large = fresh_memory(4 << 20);
  CHECK_CUDA(cudaFree(large));
  EXPECT_FAULT((store<<<1, 32>>>(large, 0)), cudaErrorIllegalAddress, "illegal memory access");
  int* small = fresh_memory();
  EXPECT_FAULT((store<<<1, 32>>>(small, 1L << 60)), cudaErrorIllegalAddress, "illegal memory access");
  small = fresh_memory();
  EXPECT_FAULT((store_shared<<<1, 32>>>(small, 1 << 20)), cudaErrorIllegalAddress, "of shared memory");
  fresh_memory();
  EXPECT_FAULT((print<<<1, 32>>>(reinterpret_cast<const char*>(16))), cudaErrorIllegalAddress, "print",
               "0x10");
}

TEST_CASE(a_wild_index_never_reaches_the_hosts_memory) {
  for (int bit = 22; bit <= 32; ++bit) {
    int* small = fresh_memory();
    EXPECT_FAULT((store<<<1, 32>>>(small, bit % 2 == 0 ? 1L << bit : -(1L << bit))), cudaErrorIllegalAddress,
                 "at address");
  }
}

TEST_CASE(a_fault_is_sticky_until_a_reset) {
  int* memory = fresh_memory();
  int host = 0;
  void* more = nullptr;
  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  EXPECT_FAULT((store<<<1, 32>>>(nullptr, 0)), cudaErrorIllegalAddress, "store");
  const std::string further_messages = capture_errors([&] {
    EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
    EXPECT_EQ(cudaMalloc(&more, 4), cudaErrorIllegalAddress);
    EXPECT_EQ(cudaMemcpy(&host, memory, 4, cudaMemcpyDeviceToHost), cudaErrorIllegalAddress);
    EXPECT_EQ(cudaStreamQuery(stream), cudaErrorIllegalAddress);
    store<<<1, 32>>>(memory, 0);
    EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  });
  if (!further_messages.empty()) report("%s", further_messages.c_str());

  memory = fresh_memory();
  store<<<1, 32>>>(memory, 0);
  CHECK_CUDA(cudaMemcpy(&host, memory, 4, cudaMemcpyDeviceToHost));
  CHECK_CUDA(cudaGetLastError());
  EXPECT_EQ(host, 1);
}

TEST_CASE(work_behind_a_fault_is_dropped_and_callbacks_are_told) {
  fresh_memory();
  struct Seen {
    volatile bool released = false;
    int stored[32] = {};
    bool function_ran = false;
    cudaError_t callback_status = cudaSuccess;
  } seen;
  CHECK_CUDA(cudaLaunchHostFunc(
      nullptr,
      [](void* data) {
        while (!static_cast<Seen*>(data)->released) usleep(100);
      },
      &seen));
  store<<<1, 32>>>(nullptr, 0);
  store<<<1, 32>>>(seen.stored, 0);
  cudaLaunchHostFunc(nullptr, [](void* data) { static_cast<Seen*>(data)->function_ran = true; }, &seen);
  cudaStreamAddCallback(
      nullptr,
      [](cudaStream_t, cudaError_t status, void* data) {
        static_cast<Seen*>(data)->callback_status = status;
      },
      &seen, 0);
  EXPECT_FAULT(seen.released = true, cudaErrorIllegalAddress, "store");
  EXPECT(seen.stored[0] == 0 && !seen.function_ran);
  EXPECT_EQ(seen.callback_status, cudaErrorIllegalAddress);
}

TEST_CASE(assertions_and_traps) {
  fresh_memory();
  EXPECT_FAULT((check_id<<<4, 64>>>(133)), cudaErrorAssert,
               "faults.cu:", "block: [2,0,0], thread: [5,0,0] Assertion `", "!= forbidden` failed.");
  fresh_memory();
  EXPECT_FAULT((trap<<<4, 64>>>()), cudaErrorLaunchFailure, "executed a trap");
}

TEST_CASE(a_fault_ends_the_blocks_that_wait_for_it) {
  int* flag = fresh_memory();
  EXPECT_FAULT((wait_for_first_block<<<64, 32>>>(flag, nullptr)), cudaErrorIllegalAddress, "block [0,0,0]");
}

TEST_CASE(a_stack_overflow_is_reported) {
  int* out = fresh_memory();
  EXPECT_FAULT((recurse<<<1, 2>>>(out, 1 << 30)), cudaErrorIllegalAddress, "stack overflow");
}
