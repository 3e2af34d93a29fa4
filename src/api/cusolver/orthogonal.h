#pragma once

#include "api/cusolver/handles.h"

// QR, and the reduction to two diagonals.
namespace anywarp::cusolver {

void geqrf(Solver solver, Size m, Size n, Array a, Size lda, Array tau, Unused work, Unused lwork, int* info);
void geqrf_typed(Solver solver, Unused params, Size m, Size n, Type a_type, const void* a, Size lda,
                 Type tau_type, const void* tau, Type compute, Unused device_work, Unused device_bytes,
                 Unused host_work, Unused host_bytes, int* info);
void orgqr(Solver solver, Size m, Size n, Size k, Array a, Size lda, Array tau, Unused work, Unused lwork,
           int* info);
void ormqr(Solver solver, Hand side, Op op, Size m, Size n, Size k, Array a, Size lda, Array tau, Array c,
           Size ldc, Unused work, Unused lwork, int* info);
void gebrd(Solver solver, Size m, Size n, Array a, Size lda, Array d, Array e, Array tauq, Array taup,
           Unused work, Unused lwork, int* info);

}  // namespace anywarp::cusolver
