// Thread mode reports threads that wait for each other. On a GPU, and in vector mode, the result is
// undefined.
#include "expect_error.h"

__global__ void mismatched_waits() {
  if (threadIdx.x < 16) {
    __syncwarp();
  } else {
    asm volatile("barrier.sync 0;");
  }
}

TEST_CASE(a_deadlock_is_reported) {
  EXPECT_FAULT((mismatched_waits<<<1, 32>>>()), cudaErrorLaunchFailure, "deadlock", "0x0000ffff",
               "at a barrier");
}

__global__ void too_few_arrive() {
  if (threadIdx.x < 32) asm volatile("bar.sync 3, 64;");
}

TEST_CASE(a_barrier_that_lacks_threads_is_reported) {
  cudaDeviceReset();
  EXPECT_FAULT((too_few_arrive<<<1, 128>>>()), cudaErrorLaunchFailure,
               "barrier 3 waits for 64 threads, and only 32");
}
