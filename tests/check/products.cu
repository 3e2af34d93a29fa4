// cuBLAS's products are host code on the CPU, which says what memory it uses.
#include <cublas_v2.h>

#include "programs.cuh"

constexpr int kSide = 16;
constexpr int kElements = kSide * kSide;
const float kOne = 1, kZero = 0;

cublasHandle_t handle_on(cudaStream_t stream = nullptr) {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  return handle;
}

float* fresh() {
  float* memory = nullptr;
  cudaMalloc(&memory, kElements * sizeof(float));
  return memory;
}

float* matrix() { return zeros<float>(kElements); }

// A macro, so that findings have the caller's line.
#define MULTIPLY(handle, a, leading, beta, c)                                                            \
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, kSide, kSide, kSide, &kOne, a, leading, matrix(), kSide, \
              &(beta), c, kSide)

namespace half_filled_factor {
PROGRAM(half_filled_factor) {
  float* a = fresh();
  cudaMemset(a, 0, kElements * sizeof(float) / 2);
  MULTIPLY(handle_on(), a, kSide, kZero, fresh());  // finds uninitialised
}
}  // namespace half_filled_factor

namespace adds_to_fresh_output {
PROGRAM(adds_to_fresh_output) {
  MULTIPLY(handle_on(), matrix(), kSide, kOne, fresh());  // finds uninitialised
}
}  // namespace adds_to_fresh_output

namespace overwrites_fresh_output {
PROGRAM(overwrites_fresh_output) {
  float* c = fresh();
  MULTIPLY(handle_on(), matrix(), kSide, kZero, c);
  MULTIPLY(handle_on(), c, kSide, kZero, fresh());
}
}  // namespace overwrites_fresh_output

namespace leading_dimension_too_large {
PROGRAM(leading_dimension_too_large) {
  MULTIPLY(handle_on(), matrix(), kSide + 1, kZero, fresh());  // finds out-of-bounds
}
}  // namespace leading_dimension_too_large

namespace factor_on_the_host {
PROGRAM(factor_on_the_host) {
  const std::vector<float> a(kElements);
  MULTIPLY(handle_on(), a.data(), kSide, kZero, fresh());  // finds host-pointer
}
}  // namespace factor_on_the_host

namespace output_used_in_another_stream {
PROGRAM(output_used_in_another_stream) {
  cudaStream_t first = nullptr, second = nullptr;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  float *a = matrix(), *c = matrix();
  cublasHandle_t handle = handle_on(first);
  cudaDeviceSynchronize();
  cublasSgemv(handle, CUBLAS_OP_N, kSide, kSide, &kOne, a, kSide, a, 1, &kZero, c, 1);  // finds stream-race
  cudaMemsetAsync(c, 0, sizeof(float), second);                                         // finds stream-race
}
}  // namespace output_used_in_another_stream
