#pragma once

#include "api/blas/queue.h"

namespace anywarp::blas::rocblas {

// Returns false, and does nothing, unless the device is an AMD GPU, rocBLAS is installed with kernels for it,
// and the product is one that rocBLAS has.
bool try_to_run(const Queue& queue, const Product& product);

}  // namespace anywarp::blas::rocblas
