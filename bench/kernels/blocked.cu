// Kernels in which a thread has several neighbouring items, as in CUB and in tuned samples.

#define BLOCK 128
#define ITEMS 8
#define DIGITS 16

// The sum over the threads before this one.
__device__ int sum_before(int value) {
  __shared__ int totals[BLOCK / 32];
  int lane = threadIdx.x % 32;
  int through = value;
  for (int step = 1; step < 32; step *= 2) {
    int earlier = __shfl_up_sync(0xffffffff, through, step);
    if (lane >= step) through += earlier;
  }
  if (lane == 31) totals[threadIdx.x / 32] = through;
  __syncthreads();
  for (int warp = 0; warp < BLOCK / 32 - 1; ++warp) through += warp < threadIdx.x / 32 ? totals[warp] : 0;
  return through - value;
}

__device__ int padded(int i) { return i + i / 32; }

// Global accesses are coalesced, and shared memory transposes the items.
extern "C" __global__ void scan_items(const int* in, int* out) {
  __shared__ int tile[BLOCK * ITEMS + BLOCK * ITEMS / 32];
  int t = threadIdx.x;
  int start = blockIdx.x * BLOCK * ITEMS + t;
  for (int i = 0; i < ITEMS; ++i) tile[padded(i * BLOCK + t)] = in[start + i * BLOCK];
  __syncthreads();
  int sums[ITEMS];
  int total = 0;
  for (int i = 0; i < ITEMS; ++i) sums[i] = total += tile[padded(t * ITEMS + i)];
  int before = sum_before(total);
  for (int i = 0; i < ITEMS; ++i) tile[padded(t * ITEMS + i)] = before + sums[i];
  __syncthreads();
  for (int i = 0; i < ITEMS; ++i) out[start + i * BLOCK] = tile[padded(i * BLOCK + t)];
}

// One pass of a radix sort over each block's keys. Every thread has its own counter for each digit.
extern "C" __global__ void radix_pass(const unsigned* in, unsigned* out, int shift) {
  __shared__ int counters[DIGITS * BLOCK];
  int t = threadIdx.x;
  int start = blockIdx.x * BLOCK * ITEMS;
  for (int digit = 0; digit < DIGITS; ++digit) counters[digit * BLOCK + t] = 0;
  unsigned keys[ITEMS];
  int ranks[ITEMS];
  for (int i = 0; i < ITEMS; ++i) keys[i] = in[start + t * ITEMS + i];
  for (int i = 0; i < ITEMS; ++i) ranks[i] = counters[(keys[i] >> shift) % DIGITS * BLOCK + t]++;
  __syncthreads();
  int sums[DIGITS];
  int total = 0;
  for (int i = 0; i < DIGITS; ++i) {
    sums[i] = total;
    total += counters[t * DIGITS + i];
  }
  int before = sum_before(total);
  for (int i = 0; i < DIGITS; ++i) counters[t * DIGITS + i] = before + sums[i];
  __syncthreads();
  for (int i = 0; i < ITEMS; ++i)
    out[start + ranks[i] + counters[(keys[i] >> shift) % DIGITS * BLOCK + t]] = keys[i];
}

// A Walsh transform of 4 values a thread, with butterflies whose stride changes in each round.
extern "C" __global__ void walsh_shared(const float* in, float* out) {
  __shared__ float values[1024];
  int start = blockIdx.x * 1024;
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) values[i] = in[start + i];
  for (int stride = blockDim.x; stride > 0; stride /= 4) {
    int low = threadIdx.x & (stride - 1);
    float* x = values + (threadIdx.x - low) * 4 + low;
    __syncthreads();
    float a = x[0] + x[2 * stride], b = x[stride] + x[3 * stride];
    float c = x[0] - x[2 * stride], d = x[stride] - x[3 * stride];
    x[0] = a + b;
    x[stride] = a - b;
    x[2 * stride] = c + d;
    x[3 * stride] = c - d;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) out[start + i] = values[i];
}

// A block walks one option's tree back from its leaves, which stay in registers.
extern "C" __global__ void binomial_tree(const float* strikes, float* prices) {
  __shared__ float edges[BLOCK + 1];
  int t = threadIdx.x;
  float values[ITEMS + 1];
  for (int i = 0; i < ITEMS; ++i) values[i] = fmaxf(0.01f * (t * ITEMS + i) - strikes[blockIdx.x], 0.01f);
  if (t == 0) edges[BLOCK] = 0.0f;
  for (int width = BLOCK * ITEMS - 1; width > 0; --width) {
    edges[t] = values[0];
    __syncthreads();
    values[ITEMS] = edges[t + 1];
    __syncthreads();
    if (t * ITEMS >= width) continue;
    for (int i = 0; i < ITEMS; ++i) values[i] = 0.5f * values[i + 1] + 0.4999f * values[i];
  }
  if (t == 0) prices[blockIdx.x] = values[0];
}

#define SIDE 128
#define DEPTH 8

// Each of 256 threads keeps 8x8 neighbouring results in registers.
extern "C" __global__ void gemm_8x8(const float* a, const float* b, float* c, int n) {
  __shared__ float tile_a[DEPTH][SIDE];
  __shared__ float tile_b[DEPTH][SIDE];
  int t = threadIdx.x;
  int row = t / 16 * ITEMS, column = t % 16 * ITEMS;
  a += (blockIdx.y * SIDE + t / 2) * n + t % 2 * 4;
  b += t / 32 * n + blockIdx.x * SIDE + t % 32 * 4;
  c += (blockIdx.y * SIDE + row) * n + blockIdx.x * SIDE + column;
  float sums[ITEMS][ITEMS] = {};
  for (int start = 0; start < n; start += DEPTH) {
    for (int i = 0; i < 4; ++i) tile_a[t % 2 * 4 + i][t / 2] = a[start + i];
    for (int i = 0; i < 4; ++i) tile_b[t / 32][t % 32 * 4 + i] = b[start * n + i];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < DEPTH; ++k) {
#pragma unroll
      for (int i = 0; i < ITEMS; ++i) {
#pragma unroll
        for (int j = 0; j < ITEMS; ++j) sums[i][j] += tile_a[k][row + i] * tile_b[k][column + j];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < ITEMS; ++i) {
#pragma unroll
    for (int j = 0; j < ITEMS; ++j) c[i * n + j] = sums[i][j];
  }
}
