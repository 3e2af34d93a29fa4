// kernels.cuf's kernels, as one would write them in C++.

namespace {

constexpr int kSide = 16;

__global__ void saxpy(float* out, const float* x, const float* y, float factor, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = factor * x[i] + y[i];
}

__global__ void multiply(float* c, const float* a, const float* b, int n) {
  __shared__ float a_tile[kSide][kSide], b_tile[kSide][kSide];
  const int i = blockIdx.x * kSide + threadIdx.x, j = blockIdx.y * kSide + threadIdx.y;
  float total = 0;
  for (int start = 0; start < n; start += kSide) {
    a_tile[threadIdx.y][threadIdx.x] = a[(start + threadIdx.y) * n + i];
    b_tile[threadIdx.y][threadIdx.x] = b[j * n + start + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < kSide; ++k) total += a_tile[k][threadIdx.x] * b_tile[threadIdx.y][k];
    __syncthreads();
  }
  c[j * n + i] = total;
}

__global__ void relax(float* next, const float* now, int n) {
  const int i = 1 + blockIdx.x * blockDim.x + threadIdx.x, j = 1 + blockIdx.y, at = j * n + i;
  if (i < n - 1) next[at] = (now[at - 1] + now[at + 1] + now[at - n] + now[at + n]) / 4;
}

}  // namespace

extern "C" void launch_twin(int which, float* out, const float* a, const float* b, int n) {
  if (which == 1) saxpy<<<n * n / 256, 256>>>(out, a, b, 2, n * n);
  if (which == 2) multiply<<<dim3(n / kSide, n / kSide), dim3(kSide, kSide)>>>(out, a, b, n);
  if (which == 3) relax<<<dim3(n / 128, n - 2), 128>>>(out, a, n);
}
