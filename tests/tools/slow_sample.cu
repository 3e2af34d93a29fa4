// inspect_test.sh knows the numbers of these lines.
__global__ void slow(const int* index, const float* in, float* out, int* counts) {
  const int own = index[threadIdx.x];
  float sum = 0;
  for (int k = 0; k < own; ++k) {
    sum += in[index[k + threadIdx.x]];
  }
  out[own] = sum;
  if (sum > 1) {
    atomicAdd(&counts[own], 1);
  }
}
