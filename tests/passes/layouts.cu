// Choices that only make code faster, and so would go unnoticed if they stopped.

#include <cuda_fp16.h>

// TEST: JOINED tiles 16x16 avx512
// JOINED: prefetch
// JOINED: 32 lanes, {{.*}} 2 joined
// TEST: JOINED_NEON tiles 8x8 neon
// JOINED_NEON: 16 lanes, {{.*}} 2 joined
// TEST: ONE_ROW tiles 256 avx512
// ONE_ROW-NOT: prefetch
// ONE_ROW: 1 joined, 1 interleaved
extern "C" __global__ void tiles(const float* in, float* out, int width) {
  const int i = (blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] + 1;
}

// TEST: INTERLEAVED grid_stride 256 avx2
// INTERLEAVED: 128 interleaved
extern "C" __global__ void grid_stride(float* data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) data[i] += 1;
}

// TEST: NO_LANES sum_rows 256 avx512
// NO_LANES-NOT: gather
// NO_LANES: vector mode, 1 lanes
extern "C" __global__ void sum_rows(const int* starts, const float* values, float* sums) {
  float sum = 0;
  for (int k = starts[threadIdx.x]; k < starts[threadIdx.x + 1]; ++k) sum += values[k];
  sums[threadIdx.x] = sum;
}

// TEST: NOT_JOINED sum_row_of_block 1 avx512
// NOT_JOINED: vector mode, 1 lanes
extern "C" __global__ void sum_row_of_block(const int* starts, const float* values, float* sums) {
  float sum = 0;
  for (int k = starts[blockIdx.x]; k < starts[blockIdx.x + 1]; ++k) sum += values[k];
  sums[blockIdx.x] = sum;
}

// TEST: HALVES halves 128 avx512
// HALVES: vcvtph2ps
// HALVES: 0 bytes of scratch
extern "C" __global__ void halves(const __half* in, float* out) {
  out[threadIdx.x] = __half2float(in[threadIdx.x]);
}

// TEST: TWO_TABLES two_tables 128 avx512
// TWO_TABLES-NOT: {{gather|vinsert}}
// TWO_TABLES: vector mode
extern "C" __global__ void two_tables(const int* choices, const float* tables, float* out) {
  out[threadIdx.x] = tables[choices[threadIdx.x] & 8];
}

// TEST: MEMORY_ORDER scale_fields 128 avx512
// MEMORY_ORDER-NOT: vperm
// MEMORY_ORDER: vector mode
extern "C" __global__ void scale_fields(const float4* in, float4* out, float scale) {
  const float4 value = in[threadIdx.x];
  out[threadIdx.x] = make_float4(value.x * scale, value.y * scale, value.z * scale, value.w * scale);
}
