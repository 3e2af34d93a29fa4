#define BLOCK 256

extern "C" __global__ void reduce_tree(const float* in, float* sums, int n) {
  __shared__ float partial[BLOCK];
  unsigned t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step >>= 1) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

extern "C" __global__ void scan_blocks(const int* in, int* out, int* totals) {
  __shared__ int partial[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * BLOCK + t;
  partial[t] = in[i];
  __syncthreads();
  for (int step = 1; step < BLOCK; step *= 2) {
    int before = t >= step ? partial[t - step] : 0;
    __syncthreads();
    partial[t] += before;
    __syncthreads();
  }
  out[i] = partial[t];
  if (t == BLOCK - 1) totals[blockIdx.x] = partial[t];
}

// Blelloch's work-efficient exclusive scan, of two values a thread.
extern "C" __global__ void scan_up_down(const int* in, int* out) {
  __shared__ int tree[2 * BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * 2 * BLOCK + t;
  tree[t] = in[i];
  tree[t + BLOCK] = in[i + BLOCK];
  for (int step = 1; step <= BLOCK; step *= 2) {
    __syncthreads();
    int right = (t + 1) * 2 * step - 1;
    if (right < 2 * BLOCK) tree[right] += tree[right - step];
  }
  if (t == 0) tree[2 * BLOCK - 1] = 0;
  for (int step = BLOCK; step > 0; step /= 2) {
    __syncthreads();
    int right = (t + 1) * 2 * step - 1;
    if (right < 2 * BLOCK) {
      int left = tree[right - step];
      tree[right - step] = tree[right];
      tree[right] += left;
    }
  }
  __syncthreads();
  out[i] = tree[t];
  out[i + BLOCK] = tree[t + BLOCK];
}

// One block a row.
extern "C" __global__ void softmax(const float* in, float* out, int columns) {
  __shared__ float partial[BLOCK];
  int t = threadIdx.x;
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;

  float largest = -1e30f;
  for (int i = t; i < columns; i += BLOCK) largest = fmaxf(largest, in[i]);
  partial[t] = largest;
  __syncthreads();
  for (int step = BLOCK / 2; step > 0; step /= 2) {
    if (t < step) partial[t] = fmaxf(partial[t], partial[t + step]);
    __syncthreads();
  }
  largest = partial[0];
  __syncthreads();

  float sum = 0.0f;
  for (int i = t; i < columns; i += BLOCK) {
    float weight = expf(in[i] - largest);
    out[i] = weight;
    sum += weight;
  }
  partial[t] = sum;
  __syncthreads();
  for (int step = BLOCK / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  float scale = 1.0f / partial[0];
  for (int i = t; i < columns; i += BLOCK) out[i] *= scale;
}
