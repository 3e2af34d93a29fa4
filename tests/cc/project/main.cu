#include <cstdio>

#include "shapes.cuh"

extern "C" int from_shared_library();

static __device__ int private_value = 5;

static __global__ void kernel() {
  const Square square(private_value);
  const Shape& shape = square;
  result += scaled(shape.area()) + offset;
}

int main() {
  result = from_shared_library();
  kernel<<<1, 1>>>();
  add_private_values();
  const cudaError_t status = cudaDeviceSynchronize();
  printf("%s, %d\n", cudaGetErrorName(status), result);
  return status == cudaSuccess && result == 2 + 25 * 4 + 1000 + 10000 * 8 ? 0 : 1;
}
