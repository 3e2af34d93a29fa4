// Adds two vectors on the device and checks the sums.
//
//   anywarp cc vector_add.cu -o vector_add && ./vector_add

#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void add(const float* a, const float* b, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

int main() {
  const int n = 50000;
  const size_t bytes = n * sizeof(float);
  std::vector<float> a(n), b(n), sum(n);
  for (int i = 0; i < n; ++i) {
    a[i] = 0.5f * i;
    b[i] = 1.0f / (i + 1);
  }

  float *device_a, *device_b, *device_sum;
  check(cudaMalloc(&device_a, bytes));
  check(cudaMalloc(&device_b, bytes));
  check(cudaMalloc(&device_sum, bytes));
  check(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));

  add<<<(n + 255) / 256, 256>>>(device_a, device_b, device_sum, n);
  check(cudaGetLastError());

  check(cudaMemcpy(sum.data(), device_sum, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device_a));
  check(cudaFree(device_b));
  check(cudaFree(device_sum));

  for (int i = 0; i < n; ++i) {
    if (sum[i] != a[i] + b[i]) {
      printf("sum[%d] is %g, expected %g\n", i, sum[i], a[i] + b[i]);
      return 1;
    }
  }
  printf("All %d sums are right.\n", n);
  return 0;
}
