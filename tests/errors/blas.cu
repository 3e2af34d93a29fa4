// Bad calls of cuBLAS and cuBLASLt.

#include <cublasLt.h>

#include "api/gate.h"
#include "blas/model.h"
#include "expect_error.h"

extern "C" cublasStatus_t cublasLoggerConfigure();

constexpr cublasStatus_t kInvalid = CUBLAS_STATUS_INVALID_VALUE, kUnsupported = CUBLAS_STATUS_NOT_SUPPORTED;
constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T;
constexpr float kOne = 1;

TEST_CASE(handles) {
  cublasHandle_t handle = nullptr;
  EXPECT_ERROR(cublasSetStream(handle, nullptr), CUBLAS_STATUS_NOT_INITIALIZED, "cublasSetStream",
               "never created");
  CHECK_CUDA(cublasCreate(&handle));
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
  CHECK_CUDA(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  CHECK_CUDA(cublasGetMathMode(handle, &mode));
  EXPECT_EQ(mode, CUBLAS_TF32_TENSOR_OP_MATH);
  EXPECT_ERROR(cublasSetWorkspace(handle, reinterpret_cast<void*>(4100), 64), kInvalid, "256");
  CHECK_CUDA(cublasDestroy(handle));
  EXPECT_ERROR(cublasDestroy(handle), CUBLAS_STATUS_NOT_INITIALIZED, "destroyed");
  EXPECT_ERROR(cublasLoggerConfigure(), kUnsupported, "cublasLoggerConfigure", "no logger");
  EXPECT(strcmp(cublasGetStatusName(kInvalid), "CUBLAS_STATUS_INVALID_VALUE") == 0);
}

TEST_CASE(arguments) {
  const Blas blas;
  const Buffer<float> x(64, 0.0f);
  EXPECT_ERROR(cublasSgemm(blas, kN, kN, 4, -1, 2, &kOne, x, 4, x, 2, &kOne, x, 4), kInvalid, "n is -1");
  EXPECT_ERROR(cublasSgemm(blas, kT, kN, 2, 2, 4, &kOne, x, 2, x, 4, &kOne, x, 2), kInvalid, "lda is 2",
               "at least 4");
  EXPECT_ERROR(cublasSgemm(blas, kN, CUBLAS_OP_CONJG, 2, 2, 2, &kOne, x, 2, x, 2, &kOne, x, 2), kInvalid,
               "operation");
  EXPECT_ERROR(cublasSgemm(blas, kN, kN, 2, 2, 2, nullptr, x, 2, x, 2, &kOne, x, 2), kInvalid,
               "alpha is null");
  EXPECT_ERROR(cublasSgemm(blas, kN, kN, 2, 2, 2, &kOne, x, 2, nullptr, 2, &kOne, x, 2), kInvalid,
               "second factor is null");
  CHECK_CUDA(cublasSgemm(blas, kN, kN, 0, 2, 2, &kOne, nullptr, 1, nullptr, 2, &kOne, nullptr, 1));
  EXPECT_ERROR(cublasSgemv(blas, kN, 2, 2, &kOne, x, 2, x, 0, &kOne, x, 1), kInvalid, "incx is 0");
  EXPECT_ERROR(cublasSaxpy(blas, 2, &kOne, x, 1, x, 0), kInvalid, "increment");
  EXPECT_ERROR(cublasSsyr(blas, CUBLAS_FILL_MODE_FULL, 2, &kOne, x, 1, x, 2), kInvalid, "fill mode");
  EXPECT_ERROR(cublasSgeam(blas, kT, kN, 2, 2, &kOne, x, 2, &kOne, x + 8, 2, x, 2), kInvalid,
               "not transposed");
  EXPECT_ERROR(cublasGemmEx(blas, kN, kN, 2, 2, 2, &kOne, x, CUDA_R_16F, 2, x, CUDA_R_32F, 2, &kOne, x,
                            CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
               kUnsupported, "CUDA_R_16F and CUDA_R_32F");
  EXPECT_ERROR(cublasScalEx(blas, 2, &kOne, CUDA_R_32F, x, CUDA_R_64F, 1, CUDA_R_64F), kUnsupported,
               "CUDA_R_32F");
  EXPECT_ERROR(cublasSetVector(2, 4, &kOne, 0, x, 1), kInvalid, "too small");
}

TEST_CASE(a_result_for_the_host_in_a_capture) {
  const Blas blas;
  const Stream stream;
  const Buffer<float> x(4, 0.0f);
  float result = 0;
  cudaGraph_t graph = nullptr;
  CHECK_CUDA(cublasSetStream(blas, stream));
  CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_ERROR(cublasSasum(blas, 4, x, 1, &result), kUnsupported, "CUBLAS_POINTER_MODE_DEVICE");
  CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
  CHECK_CUDA(cudaGraphDestroy(graph));
}

TEST_CASE(descriptors) {
  const Buffer<float> x(64, 0.0f);
  cublasLtHandle_t handle = nullptr;
  cublasLtMatmulDesc_t descriptor = nullptr;
  cublasLtMatrixLayout_t square = nullptr, wide = nullptr;
  CHECK_CUDA(cublasLtCreate(&handle));
  CHECK_CUDA(cublasLtMatmulDescCreate(&descriptor, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK_CUDA(cublasLtMatrixLayoutCreate(&square, CUDA_R_32F, 2, 2, 2));
  CHECK_CUDA(cublasLtMatrixLayoutCreate(&wide, CUDA_R_32F, 2, 3, 2));
  const auto multiply = [&](cublasLtMatrixLayout_t a) {
    return cublasLtMatmul(handle, descriptor, &kOne, x, a, x, square, &kOne, x, square, x, square, nullptr,
                          nullptr, 0, nullptr);
  };
  EXPECT_ERROR(multiply(wide), kInvalid, "op(B) is 2 x 2", "must be 3 x 2");
  CHECK_CUDA(cublasLtMatrixLayoutDestroy(wide));
  EXPECT_ERROR(multiply(wide), kInvalid, "matrix layout", "destroyed");
  cublasLtMatrixLayoutOpaque_t blank = {};
  EXPECT_ERROR(multiply(&blank), kInvalid, "never initialised");

  int64_t value = CUBLASLT_EPILOGUE_BIAS;
  EXPECT_ERROR(cublasLtMatmulDescSetAttribute(descriptor, CUBLASLT_MATMUL_DESC_EPILOGUE, &value, 8), kInvalid,
               "4 bytes");
  EXPECT_ERROR(cublasLtMatmulDescSetAttribute(descriptor, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, &value, 8),
               kUnsupported, "only be 0");
  CHECK_CUDA(cublasLtMatmulDescSetAttribute(descriptor, CUBLASLT_MATMUL_DESC_EPILOGUE, &value, 4));
  EXPECT_ERROR(multiply(square), kInvalid, "bias pointer is null");
  size_t written = 0;
  CHECK_CUDA(cublasLtMatrixLayoutGetAttribute(square, CUBLASLT_MATRIX_LAYOUT_LD, &value, 8, &written));
  EXPECT(value == 2 && written == 8);
  CHECK_CUDA(cublasLtMatrixLayoutDestroy(square));
  CHECK_CUDA(cublasLtMatmulDescDestroy(descriptor));
  CHECK_CUDA(cublasLtDestroy(handle));
}

TEST_CASE(a_bad_address_is_a_fault_of_the_context) {
  const Blas blas;
  auto* nowhere = reinterpret_cast<float*>(4096);
  const auto multiply = [&] {
    return cublasSgemm(blas, kN, kN, 200, 200, 200, &kOne, nowhere, 200, nowhere, 200, &kOne, nowhere, 200);
  };
  EXPECT_FAULT(multiply(), cudaErrorIllegalAddress, "cublasSgemm", "illegal memory access");
  EXPECT_EQ(multiply(), CUBLAS_STATUS_EXECUTION_FAILED);
  CHECK_CUDA(cudaDeviceReset());
  const Buffer<float> x({3.0f, 0.0f});
  CHECK_CUDA(cublasSgemm(blas, kN, kN, 1, 1, 1, &kOne, x, 1, x, 1, &kOne, x + 1, 1));
  CHECK_CUDA(cublasSaxpy(blas, 1, &kOne, x, 1, x + 1, 1));
  EXPECT_EQ(x.read()[1], 12);
}
