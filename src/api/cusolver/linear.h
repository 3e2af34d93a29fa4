#pragma once

#include "api/cusolver/handles.h"

// Linear systems: LU, Cholesky, and the symmetric indefinite factorisation.
namespace anywarp::cusolver {

void getrf(Solver solver, Size m, Size n, Array a, Size lda, Unused work, Pivots pivots, int* info);
void getrs(Solver solver, Op op, Size n, Size nrhs, Array a, Size lda, Pivots pivots, Array b, Size ldb,
           int* info);
void laswp(Solver solver, Size n, Array a, Size lda, int first, int last, Pivots pivots, int step);
void potrf_listed(Solver solver, Uplo uplo, Size n, Array a, Size lda, int* infos, Size batches);
void potrf(Solver solver, Uplo uplo, Size n, Array a, Size lda, Unused work, Unused lwork, int* info);
void potrs_listed(Solver solver, Uplo uplo, Size n, Size nrhs, Array a, Size lda, Array b, Size ldb,
                  int* info, Size batches);
void potrs(Solver solver, Uplo uplo, Size n, Size nrhs, Array a, Size lda, Array b, Size ldb, int* info);
void potri(Solver solver, Uplo uplo, Size n, Array a, Size lda, Unused work, Unused lwork, int* info);
void sytrf(Solver solver, Uplo uplo, Size n, Array a, Size lda, int* pivots, Unused work, Unused lwork,
           int* info);
void getrf_typed(Solver solver, Unused params, Size m, Size n, Type a_type, const void* a, Size lda,
                 Pivots pivots, Type compute, Unused device_work, Unused device_bytes, Unused host_work,
                 Unused host_bytes, int* info);
void getrs_typed(Solver solver, Unused params, Op op, Size n, Size nrhs, Type a_type, const void* a, Size lda,
                 Pivots pivots, Type b_type, const void* b, Size ldb, int* info);
void potrf_typed(Solver solver, Unused params, Uplo uplo, Size n, Type a_type, const void* a, Size lda,
                 Type compute, Unused device_work, Unused device_bytes, Unused host_work, Unused host_bytes,
                 int* info);
void potrs_typed(Solver solver, Unused params, Uplo uplo, Size n, Size nrhs, Type a_type, const void* a,
                 Size lda, Type b_type, const void* b, Size ldb, int* info);
void trtri_typed(Solver solver, Uplo uplo, Diag diag, Size n, Type a_type, const void* a, Size lda,
                 Unused device_work, Unused device_bytes, Unused host_work, Unused host_bytes, int* info);
void sytrs_typed(Solver solver, Uplo uplo, Size n, Size nrhs, Type a_type, const void* a, Size lda,
                 const int64_t* pivots, Type b_type, const void* b, Size ldb, Unused device_work,
                 Unused device_bytes, Unused host_work, Unused host_bytes, int* info);

}  // namespace anywarp::cusolver
