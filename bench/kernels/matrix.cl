#define TILE 16
#define PATCH 4
#define WIDE_TILE (TILE * PATCH)
#define TRANSPOSE_TILE 32
#define TRANSPOSE_ROWS 8

kernel void gemm_naive(global const float* a, global const float* b, global float* c, int n) {
  long column = get_global_id(0);
  long row = get_global_id(1);
  if (row >= n || column >= n) return;
  float sum = 0.0f;
  for (long k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

kernel void gemm_tiled(global const float* a, global const float* b, global float* c, int n) {
  local float tile_a[TILE][TILE];
  local float tile_b[TILE][TILE];
  long tx = get_local_id(0);
  long ty = get_local_id(1);
  long column = get_global_id(0);
  long row = get_global_id(1);
  float sum = 0.0f;
  for (long start = 0; start < n; start += TILE) {
    tile_a[ty][tx] = a[row * n + start + tx];
    tile_b[ty][tx] = b[(start + ty) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (long k = 0; k < TILE; ++k) sum += tile_a[ty][k] * tile_b[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

// Each thread keeps a 4x4 patch of the result in registers.
kernel void gemm_registers(global const float* a, global const float* b, global float* c, int n) {
  local float tile_a[WIDE_TILE][TILE];
  local float tile_b[TILE][WIDE_TILE];
  long tx = get_local_id(0);
  long ty = get_local_id(1);
  long column = get_group_id(0) * WIDE_TILE + tx;
  long row = get_group_id(1) * WIDE_TILE + ty;
  float sum[PATCH][PATCH] = {{0.0f}};
  for (long start = 0; start < n; start += TILE) {
#pragma unroll
    for (long i = 0; i < PATCH; ++i) {
      tile_a[ty + i * TILE][tx] = a[(row + i * TILE) * n + start + tx];
      tile_b[ty][tx + i * TILE] = b[(start + ty) * n + column + i * TILE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (long k = 0; k < TILE; ++k) {
#pragma unroll
      for (long i = 0; i < PATCH; ++i) {
#pragma unroll
        for (long j = 0; j < PATCH; ++j) sum[i][j] += tile_a[ty + i * TILE][k] * tile_b[k][tx + j * TILE];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (long i = 0; i < PATCH; ++i) {
#pragma unroll
    for (long j = 0; j < PATCH; ++j) c[(row + i * TILE) * n + column + j * TILE] = sum[i][j];
  }
}

kernel void transpose_naive(global const float* in, global float* out, int width, int height) {
  long x = get_global_id(0);
  long y = get_global_id(1);
  if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

kernel void transpose_tiled(global const float* in, global float* out, int width, int height) {
  local float tile[TRANSPOSE_TILE][TRANSPOSE_TILE + 1];
  long x = get_group_id(0) * TRANSPOSE_TILE + get_local_id(0);
  long y = get_group_id(1) * TRANSPOSE_TILE + get_local_id(1);
  for (long j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS) {
    tile[get_local_id(1) + j][get_local_id(0)] = in[(y + j) * width + x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  x = get_group_id(1) * TRANSPOSE_TILE + get_local_id(0);
  y = get_group_id(0) * TRANSPOSE_TILE + get_local_id(1);
  for (long j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS) {
    out[(y + j) * height + x] = tile[get_local_id(0)][get_local_id(1) + j];
  }
}
