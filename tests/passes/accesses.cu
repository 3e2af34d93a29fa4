// Accesses that follow a pattern must not become gathers, on any SIMD unit.

// TEST: AVX2 add 256 avx2
// AVX2-NOT: {{gather|vpinsr|vinsertps}}
// AVX2: vaddps {{.*}}%ymm
// AVX2-NOT: {{gather|vpinsr|vinsertps}}
// AVX2: vector mode
// TEST: AVX512 add 256 avx512
// AVX512: vaddps {{.*}}%zmm
// AVX512: vector mode
// TEST: SSE2 add 256 sse2
// SSE2: addps {{.*}}%xmm
// SSE2: vector mode
// TEST: NEON add 256 neon
// NEON: fadd v{{[0-9]+}}.4s
// NEON: vector mode
// TEST: ANY_SHAPE add 0 avx2
// ANY_SHAPE-NOT: {{gather|vpinsr|vinsertps}}
// ANY_SHAPE: vector mode
extern "C" __global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

// The rows of a 20x20 block are no multiple of any vector.
// TEST: ROWS rows 20x20 avx2
// ROWS-NOT: {{gather|vpinsr|vinsertps}}
// ROWS: vector mode
extern "C" __global__ void rows(const float* in, float* out, int width) {
  const int i = (blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i - 1] + in[i + width];
}

// TEST: FIELDS fields 128 avx512
// FIELDS-NOT: {{gather|vpinsr|vinsertps}}
// FIELDS: vector mode
extern "C" __global__ void fields(const float4* in, float4* out) {
  const float4 value = in[threadIdx.x];
  out[threadIdx.x] = make_float4(value.x * value.y, value.y + value.z, value.z - value.w, value.w * value.x);
}

// TEST: LOCAL local_array 128 avx2
// LOCAL-NOT: {{gather|vpinsr|vinsertps}}
// LOCAL: vector mode
extern "C" __global__ void local_array(const float* in, float* out, int count, int chosen) {
  float values[64];
  for (int k = 0; k < count; ++k) values[k] = in[k * 128 + threadIdx.x];
  out[threadIdx.x] = values[chosen];
}

// One core runs a block, so its shared atomics need no lock.
// TEST: SHARED_ATOMIC count_in_shared 128 avx2
// SHARED_ATOMIC-NOT: {{^[[:space:]]*lock}}
// SHARED_ATOMIC: vector mode
extern "C" __global__ void count_in_shared(const int* in, int* out) {
  __shared__ int bins[128];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x]], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

// TEST: ONE_ADDRESS sum_globally 128 avx2
// ONE_ADDRESS: vpaddd
// ONE_ADDRESS-COUNT-1: lock
// ONE_ADDRESS-NOT: {{^[[:space:]]*lock}}
// ONE_ADDRESS: vector mode
extern "C" __global__ void sum_globally(const int* in, int* total) { atomicAdd(total, in[threadIdx.x]); }

// TEST: SHUFFLE swap_neighbours 64 avx2
// SHUFFLE-NOT: {{gather|vpinsr|vinsertps}}
// SHUFFLE: vector mode, 32 lanes
// TEST: SHUFFLE_NEON swap_neighbours 64 neon
// SHUFFLE_NEON: rev64
// SHUFFLE_NEON: vector mode, 32 lanes
extern "C" __global__ void swap_neighbours(float* data) {
  data[threadIdx.x] += __shfl_xor_sync(0xffffffff, data[threadIdx.x], 1);
}
