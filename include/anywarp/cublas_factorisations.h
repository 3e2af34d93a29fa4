/* Batched factorisations. Part of cublas_api.h. */

#define __ANYWARP_FACTORISATIONS(P, T)                                                                       \
  cublasStatus_t cublas##P##getrfBatched(cublasHandle_t handle, int n, T* const a[], int lda, int* pivots,   \
                                         int* infos, int batches);                                           \
  cublasStatus_t cublas##P##getrsBatched(cublasHandle_t handle, cublasOperation_t trans, int n, int nrhs,    \
                                         const T* const a[], int lda, const int* pivots, T* const b[],       \
                                         int ldb, int* info, int batches);                                   \
  cublasStatus_t cublas##P##getriBatched(cublasHandle_t handle, int n, const T* const a[], int lda,          \
                                         const int* pivots, T* const c[], int ldc, int* infos, int batches); \
  cublasStatus_t cublas##P##matinvBatched(cublasHandle_t handle, int n, const T* const a[], int lda,         \
                                          T* const inverse[], int ldi, int* infos, int batches);             \
  cublasStatus_t cublas##P##geqrfBatched(cublasHandle_t handle, int m, int n, T* const a[], int lda,         \
                                         T* const tau[], int* info, int batches);                            \
  cublasStatus_t cublas##P##gelsBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,        \
                                        int nrhs, T* const a[], int lda, T* const c[], int ldc, int* info,   \
                                        int* infos, int batches);

__ANYWARP_FACTORISATIONS(S, float)
__ANYWARP_FACTORISATIONS(D, double)
__ANYWARP_FACTORISATIONS(C, cuComplex)
__ANYWARP_FACTORISATIONS(Z, cuDoubleComplex)

#undef __ANYWARP_FACTORISATIONS
