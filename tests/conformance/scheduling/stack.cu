// Memory that a thread takes from its stack at run time.

#include "harness.h"

__device__ __noinline__ int sum_of_squares(int count) {
  volatile int* squares = static_cast<int*>(__builtin_alloca(count * sizeof(int)));
  for (int i = 0; i < count; ++i) squares[i] = i * i;
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += squares[i];
  return sum;
}

// The calls together would overflow the stack, if a return did not give the memory back.
__global__ void call_often(int* out, int calls) {
  for (int i = 0; i < calls; ++i) out[threadIdx.x] = sum_of_squares(100 + threadIdx.x);
}

TEST_CASE(a_return_frees_the_memory) {
  const Buffer<int> out(8);
  call_often<<<1, 8>>>(out, 2000);
  expect_each("out", out.read(), [](size_t i) { return (i + 99) * (i + 100) * (2 * i + 199) / 6; });
}

__global__ void save_and_restore(uint64_t* out, uint64_t bytes) {
  asm volatile(
      "{ .reg .b64 mark; stacksave.u64 mark; alloca.u64 %0, %3, 64; alloca.u64 %1, %3, 64;"
      "stackrestore.u64 mark; alloca.u64 %2, %3, 64; }"
      : "=&l"(out[0]), "=&l"(out[1]), "=&l"(out[2])
      : "l"(bytes));
}

TEST_CASE(marks_and_alignment) {
  const Buffer<uint64_t> out(3);
  save_and_restore<<<1, 1>>>(out, 100);
  const std::vector<uint64_t> addresses = out.read();
  EXPECT((addresses[0] | addresses[1]) % 64 == 0);
  EXPECT(addresses[0] >= addresses[1] + 100 || addresses[1] >= addresses[0] + 100);
  EXPECT_EQ(addresses[2], addresses[0]);
}
