#define BINS 256

kernel void mandelbrot(global int* out, int width, int height, int limit) {
  long px = get_global_id(0);
  long py = get_global_id(1);
  if (px >= width || py >= height) return;
  float cx = -2.0f + 3.0f * px / width;
  float cy = -1.2f + 2.4f * py / height;
  float x = 0.0f, y = 0.0f;
  int steps = 0;
  while (steps < limit && x * x + y * y < 4.0f) {
    float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    ++steps;
  }
  out[py * width + px] = steps;
}

kernel void collatz(global int* out, int n) {
  long i = get_global_id(0);
  if (i >= n) return;
  ulong value = i + 1;
  int steps = 0;
  while (value != 1) {
    value = value % 2 == 0 ? value / 2 : 3 * value + 1;
    ++steps;
  }
  out[i] = steps;
}

kernel void spmv_csr(global const int* row_start, global const int* column, global const float* value,
                     global const float* x, global float* y, int rows) {
  long row = get_global_id(0);
  if (row >= rows) return;
  float sum = 0.0f;
  for (long k = row_start[row]; k < row_start[row + 1]; ++k) sum += value[k] * x[column[k]];
  y[row] = sum;
}

kernel void gather(global const float* table, global const int* index, global float* out, int n) {
  long i = get_global_id(0);
  if (i < n) out[i] = table[index[i]];
}

kernel void histogram_shared(global const uchar* in, global uint* counts, int n) {
  local uint bins[BINS];
  bins[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long i = get_global_id(0); i < n; i += get_global_size(0)) {
    atomic_add(&bins[in[i]], 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[get_local_id(0)], bins[get_local_id(0)]);
}

kernel void scatter_atomic(global const int* index, global const int* value, global int* sums, int n) {
  long i = get_global_id(0);
  if (i < n && value[i] > 0) atomic_add(&sums[index[i]], value[i]);
}
