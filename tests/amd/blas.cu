// What cuBLAS gives rocBLAS, and what it keeps for its own kernels.
#include <cublas_v2.h>

#include <bit>

#include "api/gate.h"
#include "recorded.h"

// rocBLAS's values.
enum : uint64_t { kNoAtomics = 0, kN = 111, kT = 112, kC = 113, kF16 = 150, kF32 = 151, kComplexF32 = 154 };

static uint64_t at(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }
static uint64_t bits(float value) { return std::bit_cast<uint32_t>(value); }

struct Products {
  Products() {
    CHECK_CUDA(cublasCreate(&handle));
    hip_double::take_calls();
  }
  cublasStatus_t sgemm(int columns = 20) const {
    return cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 10, columns, 30, &alpha, a, 31, b, 32, &beta, c, 33);
  }

  cublasHandle_t handle = nullptr;
  Buffer<float> a{4096}, b{4096}, c{4096};
  float alpha = 2, beta = 3;
};

CHILD_CASE(a_product_goes_to_rocblas_in_its_stream, 0) {
  const Products x;
  const Stream stream(cudaStreamNonBlocking);
  CHECK_CUDA(cublasSetStream(x.handle, stream));
  CHECK_CUDA(cudaMemsetAsync(x.c, 0, 4, stream));
  void* native = calls_of("hipMemset").at(0).stream;
  {
    const Gate gate(stream);
    CHECK_CUDA(x.sgemm());
    EXPECT(calls_of("rocblas").empty());
  }
  const Call call = calls_of("rocblas_gemm_strided").at(0);
  EXPECT(call.stream == native);
  expect_equal("arguments", call.numbers,
               {kNoAtomics, kT, kN,      10,      20,   30, bits(2), at(x.a), kF32, 31, 0, at(x.b), kF32,
                32,         0,  bits(3), at(x.c), kF32, 33, 0,       at(x.c), kF32, 33, 0, 1,       kF32});
}

CHILD_CASE(batches_of_halves_and_factors_on_the_device, 0) {
  const Products x;
  CHECK_CUDA(cublasSetPointerMode(x.handle, CUBLAS_POINTER_MODE_DEVICE));
  const float *alpha = x.a + 4000, *beta = x.a + 4001;
  CHECK_CUDA(cublasGemmStridedBatchedEx(x.handle, CUBLAS_OP_N, CUBLAS_OP_T, 8, 9, 7, alpha, x.a, CUDA_R_16F,
                                        8, 100, x.b, CUDA_R_16F, 9, 200, beta, x.c, CUDA_R_32F, 8, 300, 5,
                                        CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  expect_equal(
      "strided", calls_of("rocblas_gemm_strided").at(0).numbers,
      {kNoAtomics, kN,  kT,       8,       9,    7, at(alpha), at(x.a), kF16, 8, 100, at(x.b), kF16,
       9,          200, at(beta), at(x.c), kF32, 8, 300,       at(x.c), kF32, 8, 300, 5,       kF32});

  const Buffer<cuComplex*> a(3), b(3), c(3);
  const auto* factor = reinterpret_cast<const cuComplex*>(alpha);
  CHECK_CUDA(
      cublasCgemmBatched(x.handle, CUBLAS_OP_C, CUBLAS_OP_N, 8, 9, 7, factor, a, 7, b, 11, factor, c, 8, 3));
  expect_equal("lists", calls_of("rocblas_gemm_batched").at(0).numbers,
               {kNoAtomics,  kC,    kN,          8,           9,  7,          at(factor), at(a),
                kComplexF32, 7,     at(b),       kComplexF32, 11, at(factor), at(c),      kComplexF32,
                8,           at(c), kComplexF32, 8,           3,  kComplexF32});
}

CHILD_CASE(a_graph_calls_rocblas_at_each_launch, 0) {
  const Products x;
  const Stream stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CHECK_CUDA(cublasSetStream(x.handle, stream));
  CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK_CUDA(x.sgemm());
  CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph));
  EXPECT(calls_of("rocblas").empty());
  LAUNCHES_OF(cudaGraphLaunch(executable, stream), cudaGraphLaunch(executable, stream));
  EXPECT_EQ(calls_of("rocblas_gemm").size(), 2);
}

static void expect_own_kernel(const std::function<cublasStatus_t(const Products&)>& call) {
  const Products x;
  EXPECT(LAUNCHES_OF(CHECK_CUDA(call(x))).size() == 1 && calls_of("rocblas").empty());
}

CHILD_CASE(other_work_has_our_kernels, 0) {
  expect_own_kernel([](const Products& x) { return x.sgemm(1); });
  expect_own_kernel([](const Products& x) {
    return cublasSsyrk(x.handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 10, 10, &x.alpha, x.a, 10, &x.beta, x.c,
                       10);
  });
}

CHILD_CASE(so_has_a_machine_without_rocblas, 0) {
  setenv("ANYWARP_ROCBLAS_LIBRARY", "none", 1);
  expect_own_kernel([](const Products& x) { return x.sgemm(); });
}

CHILD_CASE(and_a_chip_that_rocblas_lacks, 0) {
  setenv("HIP_DOUBLE_CHIP", "gfx1031", 1);
  expect_own_kernel([](const Products& x) { return x.sgemm(); });
}

CHILD_CASE(a_failure_in_rocblas_is_the_streams, 0) {
  const Products x;
  hip_double::fail("rocblas_gemm_strided_batched_ex", 5);
  EXPECT_FAULT(x.sgemm(), cudaErrorLaunchFailure, "cublasSgemm", "rocblas_status_of_the_test");
}
