#include "programs.cuh"

template <typename T = int>
T* fresh(size_t count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  return memory;
}

namespace forgotten_copy {
__global__ void copy(int* out, const int* in) {
  const int value = in[threadIdx.x];  // finds uninitialised
  out[threadIdx.x] = value;           // noted
}
PROGRAM(forgotten_copy) { copy<<<1, 32>>>(fresh(32), fresh(32)); }
}  // namespace forgotten_copy

namespace memset_in_elements {
__global__ void accumulate(float* sums) {
  sums[threadIdx.x] += 1;  // finds uninitialised
}
PROGRAM(memset_in_elements) {
  auto* sums = fresh<float>(64);
  cudaMemset(sums, 0, 64);
  accumulate<<<1, 64>>>(sums);
}
}  // namespace memset_in_elements

namespace counter_never_cleared {
__global__ void count(int* total) {
  atomicAdd(total, 1);  // finds uninitialised
}
PROGRAM(counter_never_cleared) { count<<<2, 32>>>(fresh(1)); }
}  // namespace counter_never_cleared

namespace partial_tile {
__global__ void reduce(float* out, const float* in, int count) {
  __shared__ float tile[64];
  if (threadIdx.x < count) tile[threadIdx.x] = in[threadIdx.x];
  for (int half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tile[threadIdx.x] += tile[threadIdx.x + half];  // finds uninitialised
  }
  if (threadIdx.x == 0) *out = tile[0];
}
PROGRAM(partial_tile) { reduce<<<1, 64>>>(fresh<float>(1), zeros<float>(50), 50); }
}  // namespace partial_tile

namespace left_by_another_block {
__global__ void decide(int* out) {
  __shared__ int flags[32];
  if (blockIdx.x == 0) flags[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if (flags[31 - threadIdx.x] != 0) {  // finds uninitialised
    atomicAdd(&out[32], 1);
  }
}
PROGRAM(left_by_another_block) { decide<<<8, 32>>>(zeros(33)); }
}  // namespace left_by_another_block

namespace through_a_copy {
__global__ void print(const double* in) {
  const double value = in[1];  // finds uninitialised
  printf("%f\n", value);
}
PROGRAM(through_a_copy) {
  auto* copy = zeros<double>(2);
  cudaMemcpy(copy, fresh<double>(2), 2 * sizeof(double), cudaMemcpyDeviceToDevice);
  print<<<1, 1>>>(copy);
}
}  // namespace through_a_copy

namespace half_of_managed {
__global__ void twice(int* values) {
  values[threadIdx.x] *= 2;  // finds uninitialised
}
PROGRAM(half_of_managed) {
  int* values = nullptr;
  cudaMallocManaged(&values, 32 * sizeof(int));  // noted
  for (int index = 0; index < 16; ++index) values[index] = 0;
  twice<<<1, 32>>>(values);
}
}  // namespace half_of_managed

namespace read_but_not_used {
__global__ void reduce(int* out) {
  __shared__ int partial[32];
  if (threadIdx.x < 4) partial[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  int sum = partial[threadIdx.x];
  for (int distance = 2; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x == 0) *out = sum;
}
PROGRAM(read_but_not_used) { reduce<<<1, 32>>>(zeros(4)); }
}  // namespace read_but_not_used

namespace padding {
struct alignas(16) Particle {
  float x, y;
  char kind;
};
__global__ void make(Particle* particles) {
  particles[threadIdx.x].x = particles[threadIdx.x].y = 1;
  particles[threadIdx.x].kind = 2;
}
__global__ void copy(Particle* out, const Particle* in) { out[threadIdx.x] = in[threadIdx.x]; }
PROGRAM(padding) {
  auto* particles = fresh<Particle>(32);
  make<<<1, 32>>>(particles);
  copy<<<1, 32>>>(fresh<Particle>(32), particles);
}
}  // namespace padding
