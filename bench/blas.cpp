// Times cuBLAS on the CPU device beside the system's OpenBLAS, called directly with its own threads.
// Usage: anywarp-bench-blas [SECONDS [NAME_PART]]. The exit status is 1 if the results differ.

#include <cblas.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <fmt/core.h>

#include <functional>

#include "api/blas/host/openblas.h"
#include "versus.h"

using namespace anywarp::bench;

namespace {

cublasHandle_t handle = nullptr;

template <typename Ours, typename Theirs>
void compare(const std::string& name, double operations, const std::function<int()>& ours,
             const std::function<void()>& theirs, const Numbers<Ours>& our_result,
             const Numbers<Theirs>& their_result) {
  const auto call_and_wait = [&] {
    check(ours());
    check(cudaDeviceSynchronize());
  };
  call_and_wait();
  theirs();
  bool agree = true;
  for (size_t i = 0; i < our_result.count; i += 1 + our_result.count / 10007)
    agree &= static_cast<float>(our_result[i]) == static_cast<float>(Ours(their_result[i]));
  all_agree &= agree;

  const auto [our_time, their_time] = race(call_and_wait, theirs);
  fmt::print("{:<32}{:>10.1f}{:>10.1f}{:>8.2f}{}\n", name, operations / our_time / 1e9,
             operations / their_time / 1e9, their_time / our_time, agree ? "" : "  the results differ");
}

// OpenBLAS gets floats where we get a shorter type.
template <typename T>
void gemm(const char* label, cudaDataType type, std::string_view transposes, int m, int n, int k) {
  const std::string name = fmt::format("{} {} {}x{}x{}", label, transposes, m, n, k);
  if (name.find(wanted) == std::string::npos) return;
  constexpr bool kIsDouble = std::is_same_v<T, double>;
  using Wide = std::conditional_t<kIsDouble, double, float>;
  const Numbers<T> a(m * k, 1), b(k * n, 2), c(m * n, 3);
  const Numbers<Wide> wide_a(m * k, 1), wide_b(k * n, 2), wide_c(m * n, 3);
  const bool flips_a = transposes[0] == 'T', flips_b = transposes[1] == 'T';
  const int lda = flips_a ? k : m, ldb = flips_b ? n : k;
  const Wide one = 1, zero = 0;
  const auto ours = [&] {
    return cublasGemmEx(handle, flips_a ? CUBLAS_OP_T : CUBLAS_OP_N, flips_b ? CUBLAS_OP_T : CUBLAS_OP_N, m,
                        n, k, &one, a, type, lda, b, type, ldb, &zero, c, type, m,
                        kIsDouble ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  };
  const auto theirs = [&] {
    std::get<kIsDouble>(std::pair(&cblas_sgemm, &cblas_dgemm))(
        CblasColMajor, flips_a ? CblasTrans : CblasNoTrans, flips_b ? CblasTrans : CblasNoTrans, m, n, k, 1,
        wide_a, lda, wide_b, ldb, 0, wide_c, m);
  };
  compare(name, 2.0 * m * n * k, ours, theirs, c, wide_c);
}

void vectors() {
  constexpr int kSide = 4096, kCount = kSide * kSide;
  const auto is_wanted = [](std::string_view name) { return name.find(wanted) != std::string::npos; };
  if (!is_wanted("saxpy sdot sgemv")) return;
  const Numbers<float> x(kCount, 1), y(kCount, 2), their_y(kCount, 2), dot(1, 3), their_dot(1, 4);
  const float one = 1;
  if (is_wanted("sdot")) {
    compare(
        "sdot 16M", 2.0 * kCount, [&] { return cublasSdot(handle, kCount, x, 1, y, 1, dot); },
        [&] { *their_dot = cblas_sdot(kCount, x, 1, y, 1); }, dot, their_dot);
  }
  if (is_wanted("saxpy")) {
    compare(
        "saxpy 16M", 2.0 * kCount, [&] { return cublasSaxpy(handle, kCount, &one, x, 1, y, 1); },
        [&] { cblas_saxpy(kCount, 1, x, 1, their_y, 1); }, y, their_y);
  }
  const Numbers<float> sums(kSide, 5), their_sums(kSide, 5);
  if (is_wanted("sgemv")) {
    compare(
        "sgemv 4096x4096", 2.0 * kCount,
        [&] { return cublasSgemv(handle, CUBLAS_OP_N, kSide, kSide, &one, x, kSide, x, 1, &one, sums, 1); },
        [&] { cblas_sgemv(CblasColMajor, CblasNoTrans, kSide, kSide, 1, x, kSide, x, 1, 1, their_sums, 1); },
        sums, their_sums);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 1) seconds_each = std::stod(argv[1]);
  if (argc > 2) wanted = argv[2];
  check(cublasCreate(&handle));
  fmt::print("OpenBLAS's kernels: {} in cuBLAS, {} on {} threads directly\n\n",
             anywarpOpenBlas_v1.openblas_get_corename(), openblas_get_corename(), openblas_get_num_threads());
  fmt::print("{:<32}{:>10}{:>10}{:>8}\n", "GFLOP/s", "cuBLAS", "OpenBLAS", "ratio");
  for (const int side : {256, 1024, 2048}) {
    gemm<float>("sgemm", CUDA_R_32F, "NN", side, side, side);
    gemm<double>("dgemm", CUDA_R_64F, "NN", side, side, side);
  }
  gemm<float>("sgemm", CUDA_R_32F, "TN", 3072, 256, 768);
  gemm<float>("sgemm", CUDA_R_32F, "NT", 768, 3072, 256);
  gemm<__half>("f16", CUDA_R_16F, "TN", 1536, 512, 576);
  gemm<__half>("f16", CUDA_R_16F, "TN", 4096, 512, 4096);
  gemm<__half>("f16", CUDA_R_16F, "TN", 4096, 8, 4096);
  gemm<__nv_bfloat16>("bf16", CUDA_R_16BF, "NN", 2048, 2048, 2048);
  vectors();
  return all_agree ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "anywarp-bench-blas: {}\n", error.what());
  return 1;
}
