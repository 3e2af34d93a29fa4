// The kinds of kernel in which language models spend their time.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "warp_sum.cuh"

#define ROW_THREADS 128

// Thread 0 gets the result.
__device__ float row_sum(float value) {
  __shared__ float partial[ROW_THREADS / 32];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  return threadIdx.x < 32 ? warp_sum(threadIdx.x < ROW_THREADS / 32 ? partial[threadIdx.x] : 0.0f) : 0.0f;
}

// A block has one row, so a thread has little to do.
extern "C" __global__ void matvec_f16(const __half2* __restrict__ weights, const float2* __restrict__ x,
                                      float* __restrict__ y, int pairs) {
  weights += (size_t)blockIdx.x * pairs;
  float sum = 0.0f;
  for (int i = threadIdx.x; i < pairs; i += ROW_THREADS) {
    float2 weight = __half22float2(weights[i]);
    sum += weight.x * x[i].x;
    sum += weight.y * x[i].y;
  }
  sum = row_sum(sum);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

// 32 values with one scale. Its size leaves the bytes aligned to 2.
struct Quantised {
  __half scale;
  unsigned short bytes[16];

  __device__ int word(int i) const { return bytes[2 * i] | bytes[2 * i + 1] << 16; }
};

// Four threads share each 32 values.
extern "C" __global__ void matvec_q8(const Quantised* __restrict__ weights, const Quantised* __restrict__ x,
                                     float* __restrict__ y, int length) {
  weights += (size_t)blockIdx.x * length;
  int part = threadIdx.x % 4 * 2;
  float sum = 0.0f;
  for (int i = threadIdx.x / 4; i < length; i += ROW_THREADS / 4) {
    int dot = __dp4a(weights[i].word(part), x[i].word(part), 0);
    dot = __dp4a(weights[i].word(part + 1), x[i].word(part + 1), dot);
    sum += __half2float(weights[i].scale) * __half2float(x[i].scale) * dot;
  }
  sum = row_sum(sum);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

// A warp has one row, of which it reads the part up to the diagonal.
extern "C" __global__ void causal_softmax(const float* in, float* out, int side) {
  int lane = threadIdx.x % 32;
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int last = row % side;
  in += (size_t)row * side;
  out += (size_t)row * side;
  float largest = -1e30f;
  for (int i = lane; i <= last; i += 32) largest = fmaxf(largest, in[i]);
  for (int offset = 16; offset > 0; offset /= 2)
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, offset));
  float sum = 0.0f;
  for (int i = lane; i <= last; i += 32) sum += expf(in[i] - largest);
  float scale = 1.0f / warp_sum(sum);
  for (int i = lane; i <= last; i += 32) out[i] = expf(in[i] - largest) * scale;
}

struct alignas(16) Packet {
  __nv_bfloat16 values[8];
};

extern "C" __global__ void gelu_bf16(const Packet* in, Packet* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Packet packet = in[i];
  for (__nv_bfloat16& value : packet.values) {
    float x = __bfloat162float(value);
    value = __float2bfloat16(0.5f * x * (1.0f + tanhf(0.7978846f * (x + 0.044715f * x * x * x))));
  }
  out[i] = packet;
}

extern "C" __global__ void adamw(float* weights, const float* gradients, float* means, float* variances,
                                 float rate, float mean_correction, float variance_correction, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float gradient = gradients[i];
  float mean = means[i] = 0.9f * means[i] + 0.1f * gradient;
  float variance = variances[i] = 0.999f * variances[i] + 0.001f * gradient * gradient;
  float step = mean / mean_correction / (sqrtf(variance / variance_correction) + 1e-8f);
  weights[i] -= rate * (step + 0.01f * weights[i]);
}
