/* cuSOLVER's dense routines. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <stdio.h>

#include "cublas_v2.h"
#include "cusolver_common.h"

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;

typedef enum { CUSOLVERDN_GETRF = 0, CUSOLVERDN_POTRF = 1, CUSOLVERDN_SYEVBATCHED = 2 } cusolverDnFunction_t;

#ifdef __cplusplus
extern "C" {
#endif

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t mode);
cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t* mode);

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm);

#define __ANYWARP_JACOBI(Name, name)                                                                \
  cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t* settings);                            \
  cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t settings);                            \
  cusolverStatus_t cusolverDnX##name##SetTolerance(name##Info_t settings, double tolerance);        \
  cusolverStatus_t cusolverDnX##name##SetMaxSweeps(name##Info_t settings, int sweeps);              \
  cusolverStatus_t cusolverDnX##name##SetSortEig(name##Info_t settings, int sorts);                 \
  cusolverStatus_t cusolverDnX##name##GetResidual(cusolverDnHandle_t handle, name##Info_t settings, \
                                                  double* residual);                                \
  cusolverStatus_t cusolverDnX##name##GetSweeps(cusolverDnHandle_t handle, name##Info_t settings,   \
                                                int* sweeps);
__ANYWARP_JACOBI(Syevj, syevj)
__ANYWARP_JACOBI(Gesvdj, gesvdj)
#undef __ANYWARP_JACOBI

/* `P` is the prefix for the type `T`, whose real part is an `R`. */
#define __ANYWARP_ROUTINES(P, T, R, POr, Sy)                                                                 \
  cusolverStatus_t cusolverDn##P##getrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* work,     \
                                        int* pivots, int* info);                                             \
  cusolverStatus_t cusolverDn##P##getrf##_bufferSize(cusolverDnHandle_t handle, int m, int n, T* a, int lda, \
                                                     int* lwork);                                            \
  cusolverStatus_t cusolverDn##P##getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, int nrhs, \
                                        const T* a, int lda, const int* pivots, T* b, int ldb, int* info);   \
  cusolverStatus_t cusolverDn##P##laswp(cusolverDnHandle_t handle, int n, T* a, int lda, int first,          \
                                        int last, const int* pivots, int step);                              \
  cusolverStatus_t cusolverDn##P##potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a,       \
                                        int lda, T* work, int lwork, int* info);                             \
  cusolverStatus_t cusolverDn##P##potrf##_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo,       \
                                                     int n, T* a, int lda, int* lwork);                      \
  cusolverStatus_t cusolverDn##P##potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs,   \
                                        const T* a, int lda, T* b, int ldb, int* info);                      \
  cusolverStatus_t cusolverDn##P##potri(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a,       \
                                        int lda, T* work, int lwork, int* info);                             \
  cusolverStatus_t cusolverDn##P##potri##_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo,       \
                                                     int n, T* a, int lda, int* lwork);                      \
  cusolverStatus_t cusolverDn##P##potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,      \
                                               T** a, int lda, int* infos, int batches);                     \
  cusolverStatus_t cusolverDn##P##potrsBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,      \
                                               int nrhs, T** a, int lda, T** b, int ldb, int* info,          \
                                               int batches);                                                 \
  cusolverStatus_t cusolverDn##P##sytrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a,       \
                                        int lda, int* pivots, T* work, int lwork, int* info);                \
  cusolverStatus_t cusolverDn##P##sytrf##_bufferSize(cusolverDnHandle_t handle, int n, T* a, int lda,        \
                                                     int* lwork);                                            \
  cusolverStatus_t cusolverDn##P##geqrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* tau,      \
                                        T* work, int lwork, int* info);                                      \
  cusolverStatus_t cusolverDn##P##geqrf##_bufferSize(cusolverDnHandle_t handle, int m, int n, T* a, int lda, \
                                                     int* lwork);                                            \
  cusolverStatus_t cusolverDn##POr##gqr(cusolverDnHandle_t handle, int m, int n, int k, T* a, int lda,       \
                                        const T* tau, T* work, int lwork, int* info);                        \
  cusolverStatus_t cusolverDn##POr##gqr##_bufferSize(cusolverDnHandle_t handle, int m, int n, int k,         \
                                                     const T* a, int lda, const T* tau, int* lwork);         \
  cusolverStatus_t cusolverDn##POr##mqr(cusolverDnHandle_t handle, cublasSideMode_t side,                    \
                                        cublasOperation_t trans, int m, int n, int k, const T* a, int lda,   \
                                        const T* tau, T* c, int ldc, T* work, int lwork, int* info);         \
  cusolverStatus_t cusolverDn##POr##mqr##_bufferSize(                                                        \
      cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k,        \
      const T* a, int lda, const T* tau, const T* c, int ldc, int* lwork);                                   \
  cusolverStatus_t cusolverDn##P##gebrd(cusolverDnHandle_t handle, int m, int n, T* a, int lda, R* d, R* e,  \
                                        T* tauq, T* taup, T* work, int lwork, int* info);                    \
  cusolverStatus_t cusolverDn##P##gebrd##_bufferSize(cusolverDnHandle_t handle, int m, int n, int* lwork);   \
  cusolverStatus_t cusolverDn##P##gesvd(cusolverDnHandle_t handle, signed char jobu, signed char jobvt,      \
                                        int m, int n, T* a, int lda, R* s, T* u, int ldu, T* vt, int ldvt,   \
                                        T* work, int lwork, R* rwork, int* info);                            \
  cusolverStatus_t cusolverDn##P##gesvd##_bufferSize(cusolverDnHandle_t handle, int m, int n, int* lwork);   \
  cusolverStatus_t cusolverDn##P##gesvdj(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, \
                                         int n, T* a, int lda, R* s, T* u, int ldu, T* v, int ldv, T* work,  \
                                         int lwork, int* info, gesvdjInfo_t settings);                       \
  cusolverStatus_t cusolverDn##P##gesvdj##_bufferSize(                                                       \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n, const T* a, int lda,        \
      const R* s, const T* u, int ldu, const T* v, int ldv, int* lwork, gesvdjInfo_t settings);              \
  cusolverStatus_t cusolverDn##P##gesvdjBatched(                                                             \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, T* a, int lda, R* s, T* u, int ldu,   \
      T* v, int ldv, T* work, int lwork, int* info, gesvdjInfo_t settings, int batches);                     \
  cusolverStatus_t cusolverDn##P##gesvdjBatched##_bufferSize(                                                \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, const T* a, int lda, const R* s,      \
      const T* u, int ldu, const T* v, int ldv, int* lwork, gesvdjInfo_t settings, int batches);             \
  cusolverStatus_t cusolverDn##P##gesvdaStridedBatched(                                                      \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int rank, int m, int n, const T* a, int lda,        \
      long long stride_a, R* s, long long stride_s, T* u, int ldu, long long stride_u, T* v, int ldv,        \
      long long stride_v, T* work, int lwork, int* info, double* residuals, int batches);                    \
  cusolverStatus_t cusolverDn##P##gesvdaStridedBatched##_bufferSize(                                         \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int rank, int m, int n, const T* a, int lda,        \
      long long stride_a, const R* s, long long stride_s, const T* u, int ldu, long long stride_u,           \
      const T* v, int ldv, long long stride_v, int* lwork, int batches);                                     \
  cusolverStatus_t cusolverDn##P##Sy##evd(cusolverDnHandle_t handle, cusolverEigMode_t jobz,                 \
                                          cublasFillMode_t uplo, int n, T* a, int lda, R* w, T* work,        \
                                          int lwork, int* info);                                             \
  cusolverStatus_t cusolverDn##P##Sy##evd##_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t jobz,    \
                                                       cublasFillMode_t uplo, int n, const T* a, int lda,    \
                                                       const R* w, int* lwork);                              \
  cusolverStatus_t cusolverDn##P##Sy##evdx(                                                                  \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo,    \
      int n, T* a, int lda, R vl, R vu, int il, int iu, int* found, R* w, T* work, int lwork, int* info);    \
  cusolverStatus_t cusolverDn##P##Sy##evdx##_bufferSize(                                                     \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo,    \
      int n, const T* a, int lda, R vl, R vu, int il, int iu, int* found, const R* w, int* lwork);           \
  cusolverStatus_t cusolverDn##P##Sy##evj(cusolverDnHandle_t handle, cusolverEigMode_t jobz,                 \
                                          cublasFillMode_t uplo, int n, T* a, int lda, R* w, T* work,        \
                                          int lwork, int* info, syevjInfo_t settings);                       \
  cusolverStatus_t cusolverDn##P##Sy##evj##_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t jobz,    \
                                                       cublasFillMode_t uplo, int n, const T* a, int lda,    \
                                                       const R* w, int* lwork, syevjInfo_t settings);        \
  cusolverStatus_t cusolverDn##P##Sy##evjBatched(cusolverDnHandle_t handle, cusolverEigMode_t jobz,          \
                                                 cublasFillMode_t uplo, int n, T* a, int lda, R* w, T* work, \
                                                 int lwork, int* info, syevjInfo_t settings, int batches);   \
  cusolverStatus_t cusolverDn##P##Sy##evjBatched##_bufferSize(                                               \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, const T* a, int lda,  \
      const R* w, int* lwork, syevjInfo_t settings, int batches);                                            \
  cusolverStatus_t cusolverDn##P##Sy##gvd(cusolverDnHandle_t handle, cusolverEigType_t itype,                \
                                          cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a,        \
                                          int lda, T* b, int ldb, R* w, T* work, int lwork, int* info);      \
  cusolverStatus_t cusolverDn##P##Sy##gvd##_bufferSize(                                                      \
      cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo,     \
      int n, const T* a, int lda, const T* b, int ldb, const R* w, int* lwork);                              \
  cusolverStatus_t cusolverDn##P##Sy##gvj(                                                                   \
      cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo,     \
      int n, T* a, int lda, T* b, int ldb, R* w, T* work, int lwork, int* info, syevjInfo_t settings);       \
  cusolverStatus_t cusolverDn##P##Sy##gvj##_bufferSize(                                                      \
      cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo,     \
      int n, const T* a, int lda, const T* b, int ldb, const R* w, int* lwork, syevjInfo_t settings);
__ANYWARP_ROUTINES(S, float, float, Sor, sy)
__ANYWARP_ROUTINES(D, double, double, Dor, sy)
__ANYWARP_ROUTINES(C, cuComplex, float, Cun, he)
__ANYWARP_ROUTINES(Z, cuDoubleComplex, double, Zun, he)
#undef __ANYWARP_ROUTINES

/* The 64-bit forms. */
cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                  cudaDataType a_type, void* a, int64_t lda, int64_t* pivots,
                                  cudaDataType compute, void* device_work, size_t device_bytes,
                                  void* host_work, size_t host_bytes, int* info);
cusolverStatus_t cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m,
                                             int64_t n, cudaDataType a_type, const void* a, int64_t lda,
                                             cudaDataType compute, size_t* device_bytes, size_t* host_bytes);
cusolverStatus_t cusolverDnXgetrs(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cublasOperation_t trans, int64_t n, int64_t nrhs, cudaDataType a_type,
                                  const void* a, int64_t lda, const int64_t* pivots, cudaDataType b_type,
                                  void* b, int64_t ldb, int* info);
cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo,
                                  int64_t n, cudaDataType a_type, void* a, int64_t lda, cudaDataType compute,
                                  void* device_work, size_t device_bytes, void* host_work, size_t host_bytes,
                                  int* info);
cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cublasFillMode_t uplo, int64_t n, cudaDataType a_type,
                                             const void* a, int64_t lda, cudaDataType compute,
                                             size_t* device_bytes, size_t* host_bytes);
cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo,
                                  int64_t n, int64_t nrhs, cudaDataType a_type, const void* a, int64_t lda,
                                  cudaDataType b_type, void* b, int64_t ldb, int* info);
cusolverStatus_t cusolverDnXtrtri(cusolverDnHandle_t handle, cublasFillMode_t uplo, cublasDiagType_t diag,
                                  int64_t n, cudaDataType a_type, void* a, int64_t lda, void* device_work,
                                  size_t device_bytes, void* host_work, size_t host_bytes, int* info);
cusolverStatus_t cusolverDnXtrtri_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo,
                                             cublasDiagType_t diag, int64_t n, cudaDataType a_type, void* a,
                                             int64_t lda, size_t* device_bytes, size_t* host_bytes);
cusolverStatus_t cusolverDnXsytrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int64_t n, int64_t nrhs,
                                  cudaDataType a_type, const void* a, int64_t lda, const int64_t* pivots,
                                  cudaDataType b_type, void* b, int64_t ldb, void* device_work,
                                  size_t device_bytes, void* host_work, size_t host_bytes, int* info);
cusolverStatus_t cusolverDnXsytrs_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo, int64_t n,
                                             int64_t nrhs, cudaDataType a_type, const void* a, int64_t lda,
                                             const int64_t* pivots, cudaDataType b_type, void* b, int64_t ldb,
                                             size_t* device_bytes, size_t* host_bytes);
cusolverStatus_t cusolverDnXgeqrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m, int64_t n,
                                  cudaDataType a_type, void* a, int64_t lda, cudaDataType tau_type, void* tau,
                                  cudaDataType compute, void* device_work, size_t device_bytes,
                                  void* host_work, size_t host_bytes, int* info);
cusolverStatus_t cusolverDnXgeqrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m,
                                             int64_t n, cudaDataType a_type, const void* a, int64_t lda,
                                             cudaDataType tau_type, const void* tau, cudaDataType compute,
                                             size_t* device_bytes, size_t* host_bytes);
cusolverStatus_t cusolverDnXgesvd(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char jobu,
                                  signed char jobvt, int64_t m, int64_t n, cudaDataType a_type, void* a,
                                  int64_t lda, cudaDataType s_type, void* s, cudaDataType u_type, void* u,
                                  int64_t ldu, cudaDataType vt_type, void* vt, int64_t ldvt,
                                  cudaDataType compute, void* device_work, size_t device_bytes,
                                  void* host_work, size_t host_bytes, int* info);
cusolverStatus_t cusolverDnXgesvd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             signed char jobu, signed char jobvt, int64_t m, int64_t n,
                                             cudaDataType a_type, const void* a, int64_t lda,
                                             cudaDataType s_type, const void* s, cudaDataType u_type,
                                             const void* u, int64_t ldu, cudaDataType vt_type, const void* vt,
                                             int64_t ldvt, cudaDataType compute, size_t* device_bytes,
                                             size_t* host_bytes);
cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
                                  cudaDataType a_type, void* a, int64_t lda, cudaDataType w_type, void* w,
                                  cudaDataType compute, void* device_work, size_t device_bytes,
                                  void* host_work, size_t host_bytes, int* info);
cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
                                             cudaDataType a_type, const void* a, int64_t lda,
                                             cudaDataType w_type, const void* w, cudaDataType compute,
                                             size_t* device_bytes, size_t* host_bytes);
cusolverStatus_t cusolverDnXsyevBatched(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                        cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
                                        cudaDataType a_type, void* a, int64_t lda, cudaDataType w_type,
                                        void* w, cudaDataType compute, void* device_work, size_t device_bytes,
                                        void* host_work, size_t host_bytes, int* info, int64_t batches);
cusolverStatus_t cusolverDnXsyevBatched_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                                   cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
                                                   cudaDataType a_type, const void* a, int64_t lda,
                                                   cudaDataType w_type, const void* w, cudaDataType compute,
                                                   size_t* device_bytes, size_t* host_bytes, int64_t batches);
cusolverStatus_t cusolverDnXsyevdx(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                   cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo,
                                   int64_t n, cudaDataType a_type, void* a, int64_t lda, void* vl, void* vu,
                                   int64_t il, int64_t iu, int64_t* found, cudaDataType w_type, void* w,
                                   cudaDataType compute, void* device_work, size_t device_bytes,
                                   void* host_work, size_t host_bytes, int* info);
cusolverStatus_t cusolverDnXsyevdx_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                              cusolverEigMode_t jobz, cusolverEigRange_t range,
                                              cublasFillMode_t uplo, int64_t n, cudaDataType a_type,
                                              const void* a, int64_t lda, void* vl, void* vu, int64_t il,
                                              int64_t iu, int64_t* found, cudaDataType w_type, const void* w,
                                              cudaDataType compute, size_t* device_bytes, size_t* host_bytes);
cusolverStatus_t cusolverDnXgeev(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                 cusolverEigMode_t jobvl, cusolverEigMode_t jobvr, int64_t n,
                                 cudaDataType a_type, void* a, int64_t lda, cudaDataType w_type, void* w,
                                 cudaDataType vl_type, void* vl, int64_t ldvl, cudaDataType vr_type, void* vr,
                                 int64_t ldvr, cudaDataType compute, void* device_work, size_t device_bytes,
                                 void* host_work, size_t host_bytes, int* info);
cusolverStatus_t cusolverDnXgeev_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                            cusolverEigMode_t jobvl, cusolverEigMode_t jobvr, int64_t n,
                                            cudaDataType a_type, const void* a, int64_t lda,
                                            cudaDataType w_type, const void* w, cudaDataType vl_type,
                                            const void* vl, int64_t ldvl, cudaDataType vr_type,
                                            const void* vr, int64_t ldvr, cudaDataType compute,
                                            size_t* device_bytes, size_t* host_bytes);

#ifdef __cplusplus
}
#endif

#endif
