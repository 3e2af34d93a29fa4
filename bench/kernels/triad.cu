extern "C" __global__ void triad(const float* b, const float* c, float* a, float scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + scale * c[i];
}

extern "C" __global__ void triad_grid_stride(const float* b, const float* c, float* a, float scale, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    a[i] = b[i] + scale * c[i];
}

extern "C" __global__ void triad_float4(const float4* b, const float4* c, float4* a, float scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 4) return;
  float4 x = b[i], y = c[i];
  a[i] = make_float4(x.x + scale * y.x, x.y + scale * y.y, x.z + scale * y.z, x.w + scale * y.w);
}
