// debug_test.sh finds its lines by their comments.
#include <cassert>
#include <cstdio>

struct Scale {
  int factor;
  float offsets[2];
};

namespace settings {
enum class Mode { Plain, Doubled };
__device__ Mode mode = Mode::Doubled;
}  // namespace settings
__constant__ int bias[2] = {5, 6};

__device__ int apply(int value, Scale scale) {
  const int scaled = value * scale.factor;  // in_callee
  return scaled + bias[1];
}

__device__ __forceinline__ int negate(int number) {
  return -number;  // in_inlined
}

__global__ void reverse(int* out, Scale scale) {
  __shared__ int tile[8];
  extern __shared__ float halves[];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;  // first
  int squares[3] = {};
  for (int step = 0; step < 3; ++step) {
    const int square = step * step;
    squares[step] = square + index;  // in_loop
  }
  tile[threadIdx.x] = apply(index, scale);  // call
  halves[threadIdx.x] = index / 2.0F;
  __syncthreads();                             // barrier
  const int opposite = tile[7 - threadIdx.x];  // after_barrier
  out[index] = negate(opposite) + squares[2];  // last
}

__global__ void fail(int* out, bool by_assertion) {
  const int own = 10 * threadIdx.x;
  if (threadIdx.x != 2) return;
  assert(!by_assertion);  // assertion
  out[1 << 30] = own;     // fault
}

int main(int argc, char** argv) {
  int* out = nullptr;
  cudaMalloc(&out, 24 * sizeof(int));  // on_host
  reverse<<<3, 8, 8 * sizeof(float)>>>(out, {3, {0.5F, 1.5F}});
  int result = 0;
  cudaMemcpy(&result, out + 11, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("result %d\n", result);
  if (argc > 1) fail<<<1, 4>>>(out, argv[1][0] == 'a');
  std::printf("status %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
