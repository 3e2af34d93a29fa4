/* cuBLAS, by the names of its symbols. Programs include cublas_v2.h. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <stddef.h>
#include <stdint.h>

#include "anywarp/cublas_types.h"
#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value);
size_t cublasGetCudartVersion(void);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count);

/* Each routine is declared by a macro. `I` is its type of integers, and `W` what that adds to its name: int
   and nothing, or int64_t and _64. `P` is the prefix for the type of numbers `T`, whose real part is an `R`.
 */
#define __ANYWARP_BOTH_WIDTHS(macro, ...) macro(int, , __VA_ARGS__) macro(int64_t, _64, __VA_ARGS__)
#define __ANYWARP_REAL_TYPES(macro) \
  __ANYWARP_BOTH_WIDTHS(macro, S, float) __ANYWARP_BOTH_WIDTHS(macro, D, double)
#define __ANYWARP_COMPLEX_TYPES(macro) \
  __ANYWARP_BOTH_WIDTHS(macro, C, cuComplex, float) __ANYWARP_BOTH_WIDTHS(macro, Z, cuDoubleComplex, double)
#define __ANYWARP_EVERY_TYPE(macro) \
  __ANYWARP_REAL_TYPES(macro)       \
  __ANYWARP_BOTH_WIDTHS(macro, C, cuComplex) __ANYWARP_BOTH_WIDTHS(macro, Z, cuDoubleComplex)

#define __ANYWARP_COPIES(I, W, P)                                                                        \
  cublasStatus_t cublas##P##Vector##W(I n, I element_bytes, const void* x, I incx, void* y, I incy);     \
  cublasStatus_t cublas##P##VectorAsync##W(I n, I element_bytes, const void* x, I incx, void* y, I incy, \
                                           cudaStream_t stream);                                         \
  cublasStatus_t cublas##P##Matrix##W(I rows, I columns, I element_bytes, const void* a, I lda, void* b, \
                                      I ldb);                                                            \
  cublasStatus_t cublas##P##MatrixAsync##W(I rows, I columns, I element_bytes, const void* a, I lda,     \
                                           void* b, I ldb, cudaStream_t stream);
__ANYWARP_BOTH_WIDTHS(__ANYWARP_COPIES, Set)
__ANYWARP_BOTH_WIDTHS(__ANYWARP_COPIES, Get)

#include "anywarp/cublas_factorisations.h"
#include "anywarp/cublas_level1.h"
#include "anywarp/cublas_level2.h"
#include "anywarp/cublas_level3.h"

#undef __ANYWARP_BOTH_WIDTHS
#undef __ANYWARP_REAL_TYPES
#undef __ANYWARP_COMPLEX_TYPES
#undef __ANYWARP_EVERY_TYPE
#undef __ANYWARP_COPIES

#ifdef __cplusplus
}
#endif

/* Before CUDA 11, the compute type was a cudaDataType. The library takes those values too. */
#if defined(__cplusplus) && !defined(ANYWARP_NO_LEGACY_OVERLOADS)
inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                   int m, int n, int k, const void* alpha, const void* a, cudaDataType a_type,
                                   int lda, const void* b, cudaDataType b_type, int ldb, const void* beta,
                                   void* c, cudaDataType c_type, int ldc, cudaDataType compute,
                                   cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type,
                      ldc, static_cast<cublasComputeType_t>(compute), algorithm);
}

inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                          const void* const a[], cudaDataType a_type, int lda,
                                          const void* const b[], cudaDataType b_type, int ldb,
                                          const void* beta, void* const c[], cudaDataType c_type, int ldc,
                                          int batches, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                             c_type, ldc, batches, static_cast<cublasComputeType_t>(compute), algorithm);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* a, cudaDataType a_type, int lda, long long stride_a, const void* b,
    cudaDataType b_type, int ldb, long long stride_b, const void* beta, void* c, cudaDataType c_type, int ldc,
    long long stride_c, int batches, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, stride_a, b,
                                    b_type, ldb, stride_b, beta, c, c_type, ldc, stride_c, batches,
                                    static_cast<cublasComputeType_t>(compute), algorithm);
}
#endif

#endif
