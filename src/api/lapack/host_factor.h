#pragma once

#include "api/blas/queue.h"
#include "api/lapack/operations.h"

// On the CPU device, the workers call LAPACK: each on its own matrices, or on its own columns of a large one.
namespace anywarp::lapack::host {

void swap_rows(const Queue& queue, const RowSwaps& swaps);
void factor_lu(const Queue& queue, Shape shape, const Matrix& a, Pivots pivots, int* info);
void factor_cholesky(const Queue& queue, const Panel& panel, int64_t batches);
void factor_qr(const Queue& queue, const Reflections& work, int64_t batches);

}  // namespace anywarp::lapack::host
