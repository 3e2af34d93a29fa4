// What cuBLAS delivers: square products, and attention.
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <cmath>
#include <memory>

#include "measure.cuh"

namespace {

template <typename T>
__host__ __device__ T element_at(size_t index) {
  return static_cast<T>(static_cast<float>(random_at(index)));
}

template <typename T>
double value_at(size_t index) {
  return static_cast<float>(element_at<T>(index));
}

template <typename T>
__global__ void fill_randomly(T* values) {
  values[thread_index()] = element_at<T>(thread_index());
}

using Blas = std::unique_ptr<cublasContext, decltype(&cublasDestroy)>;

Blas open_blas() {
  cublasHandle_t handle = nullptr;
  CHECK(cublasCreate(&handle));
  return {handle, cublasDestroy};
}

template <typename T, typename Sum>
void measure_product(const char* name, cudaDataType type, cublasComputeType_t compute,
                     const std::string& note) {
  const Blas blas = open_blas();
  const Sum one = 1, zero = 0;
  for (int n = 128;; n *= 2) {
    const size_t count = size_t{1} * n * n;
    const Array<T> inputs(2 * count), output(count);
    fill_randomly<<<blocks_for(2 * count), kBlockThreads>>>(inputs.data());
    const auto multiply = [&] {
      CHECK(cublasGemmEx(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, inputs.data(), type, n,
                         inputs.data() + count, type, n, &zero, output.data(), type, n, compute,
                         CUBLAS_GEMM_DEFAULT));
    };
    if (n < 8192 && is_brief(multiply)) continue;
    const Timing timing = time_repeated(multiply);
    for (size_t index = 0; index < count; index += count / 8 + 9) {
      double sum = 0;
      for (size_t k = 0; k < static_cast<size_t>(n); ++k)
        sum += value_at<T>(index % n + k * n) * value_at<T>(count + index / n * n + k);
      expect_near(name, static_cast<float>(output.read(index)), sum, sizeof(T) == 2 ? 2e-2 : 1e-3);
    }
    report(name, 2.0 * count * n * job::ranks(), timing, n, "cuBLAS, order " + std::to_string(n) + note);
    return;
  }
}

constexpr int kHeads = 16;
constexpr int kHeadWidth = 64;

// A warp takes a row.
__global__ void softmax_rows(half* scores, int length) {
  half* row = scores + thread_index() / 32 * length;
  const int lane = threadIdx.x % 32;
  float largest = -INFINITY, sum = 0;
  for (int i = lane; i < length; i += 32) largest = fmaxf(largest, __half2float(row[i]));
  for (int step = 16; step > 0; step /= 2) largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, step));
  for (int i = lane; i < length; i += 32) sum += __expf(__half2float(row[i]) - largest);
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  const float scale = 1 / sum;
  for (int i = lane; i < length; i += 32)
    row[i] = __float2half(__expf(__half2float(row[i]) - largest) * scale);
}

// Large enough that some keys stand out.
constexpr float kScoreScale = 4;

// The last element of the output. Queries, keys and values follow each other, and each has `count` elements.
double last_attended(size_t count, int length) {
  double weights = 0, sum = 0;
  for (size_t key = count - size_t{kHeadWidth} * length; key < count; key += kHeadWidth) {
    double score = 0;
    for (int i = 0; i < kHeadWidth; ++i)
      score += value_at<half>(count - kHeadWidth + i) * value_at<half>(count + key + i);
    weights += std::exp(kScoreScale * score);
    sum += std::exp(kScoreScale * score) * value_at<half>(2 * count + key + kHeadWidth - 1);
  }
  return sum / weights;
}

}  // namespace

void measure_gemm() {
  attempt("gemm-fp16", [] {
    measure_product<half, float>("gemm-fp16", CUDA_R_16F, CUBLAS_COMPUTE_32F, ", with FP32 sums");
  });
  attempt("gemm-fp32", [] {
    measure_product<float, float>("gemm-fp32", CUDA_R_32F, CUBLAS_COMPUTE_32F, ", without TF32");
  });
  attempt("gemm-fp64",
          [] { measure_product<double, double>("gemm-fp64", CUDA_R_64F, CUBLAS_COMPUTE_64F, ""); });
}

void measure_attention() {
  const Blas blas = open_blas();
  const float one = 1, zero = 0;
  for (int length = 64;; length *= 2) {
    const long long head = 1LL * length * kHeadWidth, square = 1LL * length * length;
    const size_t count = kHeads * head;
    const Array<half> inputs(3 * count), scores(kHeads * square), output(count);
    const half *queries = inputs.data(), *keys = queries + count, *values = keys + count;
    fill_randomly<<<blocks_for(3 * count), kBlockThreads>>>(inputs.data());
    const auto attend = [&] {
      CHECK(cublasGemmStridedBatchedEx(blas.get(), CUBLAS_OP_T, CUBLAS_OP_N, length, length, kHeadWidth,
                                       &kScoreScale, keys, CUDA_R_16F, kHeadWidth, head, queries, CUDA_R_16F,
                                       kHeadWidth, head, &zero, scores.data(), CUDA_R_16F, length, square,
                                       kHeads, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
      softmax_rows<<<blocks_for(size_t{32} * kHeads * length), kBlockThreads>>>(scores.data(), length);
      CHECK(cublasGemmStridedBatchedEx(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, kHeadWidth, length, length, &one,
                                       values, CUDA_R_16F, kHeadWidth, head, scores.data(), CUDA_R_16F,
                                       length, square, &zero, output.data(), CUDA_R_16F, kHeadWidth, head,
                                       kHeads, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    };
    if (length < 4096 && is_brief(attend)) continue;
    const Timing timing = time_repeated(attend);
    expect_near("attention", __half2float(output.read(count - 1)), last_attended(count, length), 5e-3);
    report("attention", 4.0 * kHeads * square * kHeadWidth * job::ranks(), timing, length,
           "FP16, unfused, 16 heads of 64, " + std::to_string(length) + " tokens");
    return;
  }
}
