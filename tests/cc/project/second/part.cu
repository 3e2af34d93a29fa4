#include "../shapes.cuh"

__managed__ int result;
static __device__ int private_value;
static __device__ __noinline__ int factor() { return 7 + calls; }
static __global__ void kernel() { result += private_value * factor(); }

void add_private_values() {
  const int value = 10000;
  cudaMemcpyToSymbol(private_value, &value, sizeof value);
  kernel<<<1, 1>>>();
}
