// With separate_part.cu, a program whose device code is linked from two files.
extern __device__ int factor;
__device__ int scale(int value);

__device__ int result;
__global__ void compute(int value) { result = scale(value); }

int main() {
  int value = 6;
  cudaMemcpyToSymbol(factor, &value, sizeof value);
  compute<<<1, 1>>>(7);
  return cudaMemcpyFromSymbol(&value, result, sizeof value) == cudaSuccess && value == 42 ? 0 : 1;
}
