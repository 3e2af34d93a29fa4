#define RADIUS 8
#define BLOCK 256

kernel void jacobi_2d(global const float* in, global float* out, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  int i = y * width + x;
  if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
    out[i] = in[i];
  } else {
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  }
}

kernel void blur_clamped(global const float* in, global const float* weights, global float* out, int width,
                         int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  float sum = 0.0f;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      int sx = min(max(x + dx, 0), width - 1);
      int sy = min(max(y + dy, 0), height - 1);
      sum += weights[(dy + 2) * 5 + dx + 2] * in[sy * width + sx];
    }
  }
  out[y * width + x] = sum;
}

kernel void convolve_halo(global const float* in, global const float* weights, global float* out, int n) {
  local float window[BLOCK + 2 * RADIUS];
  long t = get_local_id(0);
  long i = get_global_id(0);
  window[t + RADIUS] = in[i];
  if (t < RADIUS) {
    window[t] = i >= RADIUS ? in[i - RADIUS] : 0.0f;
    window[t + BLOCK + RADIUS] = i + BLOCK < n ? in[i + BLOCK] : 0.0f;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0.0f;
  for (long k = 0; k <= 2 * RADIUS; ++k) sum += weights[k] * window[t + k];
  out[i] = sum;
}

kernel void heat_3d_fp64(global const double* in, global double* out, double rate, int n) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int z = get_global_id(2);
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  int i = (z * n + y) * n + x;
  double around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
  out[i] = in[i] + rate * (around - 6.0 * in[i]);
}
