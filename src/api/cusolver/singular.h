#pragma once

#include "api/cusolver/handles.h"

// Singular values and vectors, all by LAPACK's divide and conquer.
namespace anywarp::cusolver {

void gesvd(Solver solver, signed char jobu, signed char jobvt, Size m, Size n, Array a, Size lda, Array s,
           Array u, Size ldu, Array vt, Size ldvt, Unused work, Unused lwork, Unused rwork, int* info);
void gesvd_typed(Solver solver, Unused params, signed char jobu, signed char jobvt, Size m, Size n,
                 Type a_type, const void* a, Size lda, Type s_type, const void* s, Type u_type, const void* u,
                 Size ldu, Type vt_type, const void* vt, Size ldvt, Type compute, Unused device_work,
                 Unused device_bytes, Unused host_work, Unused host_bytes, int* info);
void gesvdj(Solver solver, cusolverEigMode_t mode, int is_economical, Size m, Size n, Array a, Size lda,
            Array s, Array u, Size ldu, Array v, Size ldv, Unused work, Unused lwork, int* info,
            const Gesvdj& settings);
void gesvdj_batched(Solver solver, cusolverEigMode_t mode, Size m, Size n, Array a, Size lda, Array s,
                    Array u, Size ldu, Array v, Size ldv, Unused work, Unused lwork, int* info,
                    const Gesvdj& settings, Size batches);
void gesvda(Solver solver, cusolverEigMode_t mode, Size rank, Size m, Size n, Array a, Size lda,
            Size stride_a, Array s, Size stride_s, Array u, Size ldu, Size stride_u, Array v, Size ldv,
            Size stride_v, Unused work, Unused lwork, int* info, double* residuals, Size batches);

}  // namespace anywarp::cusolver
