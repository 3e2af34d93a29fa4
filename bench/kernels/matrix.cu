#define TILE 16
#define PATCH 4
#define WIDE_TILE (TILE * PATCH)
#define TRANSPOSE_TILE 32
#define TRANSPOSE_ROWS 8

extern "C" __global__ void gemm_naive(const float* a, const float* b, float* c, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || column >= n) return;
  float sum = 0.0f;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

extern "C" __global__ void gemm_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float tile_a[TILE][TILE];
  __shared__ float tile_b[TILE][TILE];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;
  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    tile_a[ty][tx] = a[row * n + start + tx];
    tile_b[ty][tx] = b[(start + ty) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; ++k) sum += tile_a[ty][k] * tile_b[k][tx];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// Each thread keeps a 4x4 patch of the result in registers.
extern "C" __global__ void gemm_registers(const float* a, const float* b, float* c, int n) {
  __shared__ float tile_a[WIDE_TILE][TILE];
  __shared__ float tile_b[TILE][WIDE_TILE];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * WIDE_TILE + tx;
  int row = blockIdx.y * WIDE_TILE + ty;
  float sum[PATCH][PATCH] = {};
  for (int start = 0; start < n; start += TILE) {
#pragma unroll
    for (int i = 0; i < PATCH; ++i) {
      tile_a[ty + i * TILE][tx] = a[(row + i * TILE) * n + start + tx];
      tile_b[ty][tx + i * TILE] = b[(start + ty) * n + column + i * TILE];
    }
    __syncthreads();
    for (int k = 0; k < TILE; ++k) {
#pragma unroll
      for (int i = 0; i < PATCH; ++i) {
#pragma unroll
        for (int j = 0; j < PATCH; ++j) sum[i][j] += tile_a[ty + i * TILE][k] * tile_b[k][tx + j * TILE];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < PATCH; ++i) {
#pragma unroll
    for (int j = 0; j < PATCH; ++j) c[(row + i * TILE) * n + column + j * TILE] = sum[i][j];
  }
}

extern "C" __global__ void transpose_naive(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

extern "C" __global__ void transpose_tiled(const float* in, float* out, int width, int height) {
  __shared__ float tile[TRANSPOSE_TILE][TRANSPOSE_TILE + 1];
  int x = blockIdx.x * TRANSPOSE_TILE + threadIdx.x;
  int y = blockIdx.y * TRANSPOSE_TILE + threadIdx.y;
  for (int j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS) {
    tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
  }
  __syncthreads();
  x = blockIdx.y * TRANSPOSE_TILE + threadIdx.x;
  y = blockIdx.x * TRANSPOSE_TILE + threadIdx.y;
  for (int j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS) {
    out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
  }
}
