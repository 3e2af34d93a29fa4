#include "warp_sum.cuh"

extern "C" __global__ void dot_shuffle(const float* a, const float* b, float* sums, int n) {
  __shared__ float partial[32];
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += a[i] * b[i];
  sum = warp_sum(sum);
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;
  if (lane == 0) partial[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = warp_sum(lane < blockDim.x / 32 ? partial[lane] : 0.0f);
    if (lane == 0) sums[blockIdx.x] = sum;
  }
}

// A block is one warp, and has one row.
extern "C" __global__ void layer_norm(const float* in, const float* gain, float* out, int columns) {
  int lane = threadIdx.x;
  int row = blockIdx.x;
  const float* x = in + row * columns;
  float sum = 0.0f;
  for (int i = lane; i < columns; i += 32) sum += x[i];
  float mean = warp_sum(sum) / columns;
  float squares = 0.0f;
  for (int i = lane; i < columns; i += 32) squares += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrtf(warp_sum(squares) / columns + 1e-5f);
  for (int i = lane; i < columns; i += 32) out[row * columns + i] = (x[i] - mean) * scale * gain[i];
}
