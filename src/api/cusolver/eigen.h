#pragma once

#include "api/cusolver/handles.h"

// Eigenvalues and eigenvectors. The symmetric ones are all by LAPACK's divide and conquer.
namespace anywarp::cusolver {

void syevd(Solver solver, cusolverEigMode_t mode, Uplo uplo, Size n, Array a, Size lda, Array w, Unused work,
           Unused lwork, int* info);
void syevj(Solver solver, cusolverEigMode_t mode, Uplo uplo, Size n, Array a, Size lda, Array w, Unused work,
           Unused lwork, int* info, const Syevj& settings);
void syevj_batched(Solver solver, cusolverEigMode_t mode, Uplo uplo, Size n, Array a, Size lda, Array w,
                   Unused work, Unused lwork, int* info, const Syevj& settings, Size batches);
void syevdx(Solver solver, cusolverEigMode_t mode, cusolverEigRange_t range, Uplo uplo, Size n, Array a,
            Size lda, double vl, double vu, Size il, Size iu, int* found, Array w, Unused work, Unused lwork,
            int* info);
void sygvd(Solver solver, cusolverEigType_t kind, cusolverEigMode_t mode, Uplo uplo, Size n, Array a,
           Size lda, Array b, Size ldb, Array w, Unused work, Unused lwork, int* info);
void sygvj(Solver solver, cusolverEigType_t kind, cusolverEigMode_t mode, Uplo uplo, Size n, Array a,
           Size lda, Array b, Size ldb, Array w, Unused work, Unused lwork, int* info, const Syevj& settings);
void syev_batched_typed(Solver solver, Unused params, cusolverEigMode_t mode, Uplo uplo, Size n, Type a_type,
                        const void* a, Size lda, Type w_type, const void* w, Type compute, Unused device_work,
                        Unused device_bytes, Unused host_work, Unused host_bytes, int* info, Size batches);
void syevd_typed(Solver solver, Unused params, cusolverEigMode_t mode, Uplo uplo, Size n, Type a_type,
                 const void* a, Size lda, Type w_type, const void* w, Type compute, Unused device_work,
                 Unused device_bytes, Unused host_work, Unused host_bytes, int* info);
void syevdx_typed(Solver solver, Unused params, cusolverEigMode_t mode, cusolverEigRange_t range, Uplo uplo,
                  Size n, Type a_type, const void* a, Size lda, const void* vl, const void* vu, Size il,
                  Size iu, int64_t* found, Type w_type, const void* w, Type compute, Unused device_work,
                  Unused device_bytes, Unused host_work, Unused host_bytes, int* info);
void geev_typed(Solver solver, Unused params, cusolverEigMode_t left_mode, cusolverEigMode_t right_mode,
                Size n, Type a_type, const void* a, Size lda, Type w_type, const void* w, Type vl_type,
                const void* vl, Size ldvl, Type vr_type, const void* vr, Size ldvr, Type compute,
                Unused device_work, Unused device_bytes, Unused host_work, Unused host_bytes, int* info);

}  // namespace anywarp::cusolver
