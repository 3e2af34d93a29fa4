// profile_test.sh has the totals of these kernels, and finds their lines by their comments.
#include <cuda_fp16.h>
#include <mma.h>
#include <nvtx3/nvToolsExt.h>

#include <csignal>
#include <string>
#include <vector>

__global__ void saxpy(float* y, const float* x, float a, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;          // bounds
  y[index] = a * x[index] + y[index];  // saxpy
}

__global__ void strides(double* out, const float4* in) {
  const float4 four = in[threadIdx.x];                   // dense
  const double sum = four.x + four.y + four.z + four.w;  // sum
  out[threadIdx.x * 8] = sum * 3;                        // sparse
}

template <int kPitch>
__global__ void transpose(float* out, const float* in) {
  __shared__ float tile[32][kPitch];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];  // by_rows
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];  // by_columns
}

// Each lane takes the branch in one of the first four rounds, and none in the fifth.
__global__ void in_turns(int* out, int rounds) {
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x % 4 == round) atomicAdd(&out[threadIdx.x], 1);  // turn
  }
}

__global__ void tensor_product(float* out, const half* in) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0);
  load_matrix_sync(a, in, 16);
  load_matrix_sync(b, in, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}

// Its name has < > & and quotes, and its source line ends the page's script.
struct Tag {};
template <typename T>
__global__ void marked(float* out) {
  out[threadIdx.x] *= sizeof("</script><img src=x onerror='document.title=1'><!-- @DATA@ &amp;");
}
__device__ void operator""_quoted(unsigned long long) {}
template <void (*)(unsigned long long), typename T>
__global__ void quoted(float* out) {
  out[threadIdx.x] += 1;
}

__global__ void spin(volatile int* flag) {
  while (*flag == 0) {
  }
}

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "";
  constexpr int kCount = 1000;
  const std::vector<float> ones(4096, 1);
  float *x = nullptr, *y = nullptr;
  cudaMalloc(&x, sizeof(float) * ones.size());
  cudaMalloc(&y, sizeof(float) * ones.size());
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);

  nvtxRangePushA("outer <b>\"é\" & 'e'</b> \xff");
  const nvtxRangeId_t crossing = nvtxRangeStartA("crossing");
  cudaMemcpy(x, ones.data(), sizeof(float) * ones.size(), cudaMemcpyHostToDevice);
  cudaMemset(y, 0, sizeof(float) * ones.size());
  nvtxRangePushA("inner");
  for (int launch = 0; launch < 3; ++launch) saxpy<<<4, 256, 0, stream>>>(y, x, 2, kCount);
  cudaStreamSynchronize(stream);
  nvtxRangePop();
  nvtxMarkA("halfway");
  if (ending == "crash") {
    spin<<<1, 1>>>(reinterpret_cast<int*>(y + kCount));
    std::raise(SIGKILL);
  }
  nvtxRangePop();
  nvtxRangeEnd(crossing);

  strides<<<1, 64>>>(reinterpret_cast<double*>(y), reinterpret_cast<float4*>(x));
  transpose<32><<<1, dim3(32, 32)>>>(y, x);
  transpose<33><<<1, dim3(32, 32)>>>(y, x);
  in_turns<<<1, 64>>>(reinterpret_cast<int*>(y), 5);
  tensor_product<<<1, 32>>>(y, reinterpret_cast<half*>(x));
  marked<Tag&&><<<1, 32>>>(y);
  quoted<operator""_quoted, Tag&><<<1, 32>>>(y);
  return cudaDeviceSynchronize() == cudaSuccess ? 3 : 1;
}
