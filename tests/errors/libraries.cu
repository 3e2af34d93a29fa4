// Bad calls of cuDNN, cuFFT, cuRAND, cuSOLVER and cuSPARSE. None may touch its output.

#include <cudnn.h>
#include <cufftXt.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <cmath>

#include "expect_error.h"
#include "library.h"

constexpr float kOne = 1;

struct Untouched : Buffer<float> {
  Untouched() : Buffer(512) {}
  ~Untouched() {
    expect_each("the output", read(), [](size_t) { return unwritten<float>(); });
  }

  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(data());
  }
};

TEST_CASE(random_numbers) {
  const Untouched out;
  curandGenerator_t none = nullptr;
  const Owned<curandGenerator_t> pseudo(curandCreateGenerator, curandDestroyGenerator,
                                        CURAND_RNG_PSEUDO_DEFAULT);
  const Owned<curandGenerator_t> quasi(curandCreateGenerator, curandDestroyGenerator,
                                       CURAND_RNG_QUASI_SOBOL64);
  EXPECT_ERROR(curandCreateGenerator(&none, CURAND_RNG_PSEUDO_MTGP32), CURAND_STATUS_TYPE_ERROR, "Mersenne");
  EXPECT_ERROR(curandGenerateUniform(none, out, 4), CURAND_STATUS_NOT_INITIALIZED, "invalid generator");
  EXPECT_ERROR(curandGenerateNormal(pseudo, out, 3, 0, 1), CURAND_STATUS_LENGTH_NOT_MULTIPLE,
               "multiple of 2");
  EXPECT_ERROR(curandGeneratePoisson(pseudo, out.as<unsigned>(), 4, -1), CURAND_STATUS_OUT_OF_RANGE,
               "the mean is -1");
  EXPECT_ERROR(curandGenerate(quasi, out.as<unsigned>(), 4), CURAND_STATUS_TYPE_ERROR, "32 bits");
  EXPECT_ERROR(curandSetPseudoRandomGeneratorSeed(quasi, 1), CURAND_STATUS_TYPE_ERROR, "no seed");
  EXPECT_ERROR(curandSetQuasiRandomGeneratorDimensions(quasi, 20001), CURAND_STATUS_OUT_OF_RANGE, "20001");
  EXPECT_ERROR(curandSetGeneratorOrdering(quasi, CURAND_ORDERING_PSEUDO_BEST), CURAND_STATUS_OUT_OF_RANGE,
               "ordering");
}

TEST_CASE(transforms) {
  const Untouched out;
  auto* complex = out.as<cufftComplex>();
  cufftHandle none = 0;
  int sizes[] = {4, 4}, narrow[] = {4, 3};
  size_t bytes = 0;
  EXPECT_ERROR(cufftPlan1d(&none, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE, "is 0");
  EXPECT_ERROR(cufftPlan1d(&none, 8, static_cast<cufftType>(3), 1), CUFFT_INVALID_TYPE, "0x3");
  EXPECT_ERROR(cufftPlan3d(&none, 1 << 30, 1 << 30, 1 << 30, CUFFT_C2C), CUFFT_INVALID_SIZE, "too large");
  EXPECT_ERROR(cufftPlanMany(&none, 2, sizes, sizes, 1, 16, narrow, 1, 16, CUFFT_C2C, 1), CUFFT_INVALID_SIZE,
               "output is 3");
  EXPECT_ERROR(cufftExecC2C(none, complex, complex, CUFFT_FORWARD), CUFFT_INVALID_PLAN, "invalid plan");

  const Owned<cufftHandle> plan(cufftCreate, cufftDestroy), unmade(cufftCreate, cufftDestroy),
      bare(cufftCreate, cufftDestroy);
  CHECK_CUDA(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &bytes));
  EXPECT_ERROR(cufftExecC2C(unmade, complex, complex, CUFFT_FORWARD), CUFFT_INVALID_PLAN, "not made");
  EXPECT_ERROR(cufftExecR2C(plan, out, complex), CUFFT_INVALID_PLAN, "another type");
  EXPECT_ERROR(cufftExecC2C(plan, complex, complex, 0), CUFFT_INVALID_VALUE, "direction is 0");
  EXPECT_ERROR(cufftExecC2C(plan, nullptr, complex, CUFFT_FORWARD), CUFFT_INVALID_VALUE, "input is null");
  CHECK_CUDA(cufftSetAutoAllocation(bare, 0));
  CHECK_CUDA(cufftMakePlan2d(bare, 4, 4, CUFFT_C2R, &bytes));
  EXPECT_ERROR(cufftExecC2R(bare, complex, out), CUFFT_NO_WORKSPACE, "cufftSetWorkArea");
}

TEST_CASE(dense_solvers) {
  constexpr cusolverStatus_t kInvalid = CUSOLVER_STATUS_INVALID_VALUE;
  constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;
  const Owned<cusolverDnHandle_t> solver(cusolverDnCreate, cusolverDnDestroy);
  const Untouched out;
  int* info = out.as<int>();
  EXPECT_ERROR(cusolverDnSgetrf(nullptr, 2, 2, out, 2, out, info, info), CUSOLVER_STATUS_NOT_INITIALIZED,
               "handle");
  EXPECT_ERROR(cusolverDnSgetrf(solver, -1, 2, out, 2, out, info, info), kInvalid, "m is -1");
  EXPECT_ERROR(cusolverDnSgetrf(solver, 4, 2, out, 3, out, info, info), kInvalid, "lda is 3");
  EXPECT_ERROR(cusolverDnSgetrs(solver, CUBLAS_OP_N, 2, 1, nullptr, 2, info, out, 2, info), kInvalid,
               "matrix is null");
  EXPECT_ERROR(cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_FULL, 2, out, 2, out, 1, info), kInvalid,
               "fill mode");
  EXPECT_ERROR(cusolverDnSorgqr(solver, 2, 3, 1, out, 2, out, out, 1, info), kInvalid, "m - n is -1");
  EXPECT_ERROR(cusolverDnSgesvd(solver, 'X', 'N', 2, 2, out, 2, out, out, 2, out, 2, out, 1, out, info),
               kInvalid, "A, S, O or N");
  EXPECT_ERROR(cusolverDnSsyevd(solver, CUSOLVER_EIG_MODE_VECTOR, kLower, 2, out, 2, nullptr, out, 1, info),
               kInvalid, "values is null");
  EXPECT_ERROR(
      cusolverDnXpotrf(solver, nullptr, kLower, 2, CUDA_R_16F, out, 2, CUDA_R_16F, out, 16, nullptr, 0, info),
      kInvalid, "CUDA_R_16F");
}

TEST_CASE(a_nan_does_not_converge) {
  const Owned<cusolverDnHandle_t> solver(cusolverDnCreate, cusolverDnDestroy);
  const Buffer<float> a({1, NAN, NAN, 1}), values(4);
  const Buffer<int> infos(2);
  const std::string printed = capture_errors([&] {
    CHECK_CUDA(cusolverDnSgesvd(solver, 'N', 'N', 2, 2, a, 2, values, nullptr, 1, nullptr, 1, nullptr, 0,
                                nullptr, infos));
    CHECK_CUDA(cusolverDnSsyevd(solver, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, 2, a, 2, values + 2,
                                nullptr, 0, infos + 1));
    synchronize();
  });
  expect_each("the values", values.read(), [](size_t) { return NAN; });
  EXPECT(printed.empty() && infos.read()[0] > 0 && infos.read()[1] > 0);
}

TEST_CASE(networks) {
  constexpr cudnnStatus_t kBad = CUDNN_STATUS_BAD_PARAM;
  const Owned<cudnnHandle_t> dnn(cudnnCreate, cudnnDestroy);
  const Owned<cudnnTensorDescriptor_t> x(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor),
      y(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
  const Owned<cudnnFilterDescriptor_t> w(cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor);
  const Owned<cudnnConvolutionDescriptor_t> window(cudnnCreateConvolutionDescriptor,
                                                   cudnnDestroyConvolutionDescriptor);
  const Untouched out;
  EXPECT_ERROR(cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 0, 1, 1, 1), kBad,
               "a size is 0");
  EXPECT_ERROR(cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, CUDNN_DATA_INT8, 1, 1, 1, 1),
               CUDNN_STATUS_NOT_SUPPORTED, "type 3");
  EXPECT_ERROR(cudnnScaleTensor(dnn, x, out, &kOne), kBad, "has not been set");
  EXPECT_ERROR(cudnnSetConvolution2dDescriptor(window, 0, 0, 0, 1, 1, 1, CUDNN_CONVOLUTION, CUDNN_DATA_FLOAT),
               kBad, "a stride is 0");

  CHECK_CUDA(cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 4, 5, 5));
  CHECK_CUDA(cudnnSetTensor4dDescriptor(y, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 2, 3, 3));
  CHECK_CUDA(cudnnSetConvolution2dDescriptor(window, 0, 0, 1, 1, 1, 1, CUDNN_CONVOLUTION, CUDNN_DATA_FLOAT));
  const auto convolve = [&](int channels, int side, const void* input) {
    CHECK_CUDA(cudnnSetFilter4dDescriptor(w, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 2, channels, side, side));
    return cudnnConvolutionForward(dnn, &kOne, x, input, w, out, window, CUDNN_CONVOLUTION_FWD_ALGO_GEMM,
                                   nullptr, 0, &kOne, y, out);
  };
  EXPECT_ERROR(convolve(4, 2, out), kBad, "[1, 2, 4, 4] and [1, 2, 3, 3]");
  EXPECT_ERROR(convolve(4, 6, out), kBad, "spans 6");
  EXPECT_ERROR(convolve(2, 3, out), kBad, "2 groups, not 1");
  EXPECT_ERROR(convolve(4, 3, nullptr), kBad, "input is null");
  EXPECT_ERROR(cudnnAddTensor(dnn, &kOne, y, out, &kOne, x, out), kBad, "does not stretch");
  char message[100] = "";
  cudnnGetLastErrorString(message, sizeof message);
  EXPECT(strstr(message, "does not stretch") != nullptr &&
         strcmp(cudnnGetErrorString(kBad), "CUDNN_STATUS_BAD_PARAM") == 0);
  EXPECT_ERROR(cudnnBatchNormalizationForwardInference(dnn, CUDNN_BATCHNORM_SPATIAL, &kOne, &kOne, x, out, x,
                                                       out, y, out, out, out, out, 1),
               kBad, "[1, 4, 1, 1]");

  cudnnBackendDescriptor_t node = nullptr;
  EXPECT_ERROR(cudnnBackendCreateDescriptor(CUDNN_BACKEND_MATMUL_DESCRIPTOR, &node),
               CUDNN_STATUS_NOT_SUPPORTED, "only convolutions");
  CHECK_CUDA(cudnnBackendCreateDescriptor(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR, &node));
  EXPECT_ERROR(cudnnBackendFinalize(node), kBad, "CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG is not set");
  EXPECT_ERROR(cudnnBackendExecute(dnn, node, node), CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED,
               "not been finalized");
  CHECK_CUDA(cudnnBackendDestroyDescriptor(node));
  EXPECT_ERROR(cudnnBackendFinalize(node), kBad, "invalid descriptor");
}

// It ends with a fault, so it comes last.
TEST_CASE(sparse_matrices) {
  constexpr cusparseStatus_t kInvalid = CUSPARSE_STATUS_INVALID_VALUE;
  constexpr cusparseOperation_t kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  const Owned<cusparseHandle_t> sparse(cusparseCreate, cusparseDestroy);
  const Buffer<int> offsets({0, 1, 2}), columns({0, 7});
  const Buffer<float> values({1, 2});
  const Owned<cusparseSpMatDescr_t> a(cusparseCreateCsr, cusparseDestroySpMat, 2, 2, 2, offsets.data(),
                                      columns.data(), values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                      CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  const Owned<cusparseSpSVDescr_t> state(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
  {
    const Untouched out;
    const Owned<cusparseDnVecDescr_t> two(cusparseCreateDnVec, cusparseDestroyDnVec, 2, out.data(),
                                          CUDA_R_32F),
        three(cusparseCreateDnVec, cusparseDestroyDnVec, 3, out.data(), CUDA_R_32F);
    const auto multiply = [&](cusparseDnVecDescr_t x, cudaDataType type) {
      return cusparseSpMV(sparse, kPlain, &kOne, a, x, &kOne, two, type, CUSPARSE_SPMV_ALG_DEFAULT, nullptr);
    };
    EXPECT_ERROR(multiply(three, CUDA_R_32F), kInvalid, "inner sizes do not match: 2 and 3");
    EXPECT_ERROR(multiply(nullptr, CUDA_R_32F), kInvalid, "invalid descriptor");
    EXPECT_ERROR(multiply(two, CUDA_R_64F), CUSPARSE_STATUS_NOT_SUPPORTED,
                 "CUDA_R_32F cannot be computed as CUDA_R_64F");
    EXPECT_ERROR(
        cusparseSpSV_solve(sparse, kPlain, &kOne, a, two, two, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, state),
        kInvalid, "not been analysed");
    cusparseDnMatDescr_t matrix = nullptr;
    EXPECT_ERROR(cusparseCreateDnMat(&matrix, 2, 3, 2, out, CUDA_R_32F, CUSPARSE_ORDER_ROW), kInvalid,
                 "leading dimension is 2");
  }
  EXPECT_FAULT(cusparseSpSV_analysis(sparse, kPlain, &kOne, a, nullptr, nullptr, CUDA_R_32F,
                                     CUSPARSE_SPSV_ALG_DEFAULT, state, nullptr),
               cudaErrorLaunchFailure, "cusparseSpSV_analysis", "column index 1 is 7");
}
