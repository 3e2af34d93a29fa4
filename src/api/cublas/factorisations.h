#pragma once

#include "api/cublas/arguments.h"
#include "api/lapack/factor.h"

// The batched factorisations. An `info` of one int is the host's, and says only that the arguments are valid.
namespace anywarp::cublas {

inline void getrf_listed(Blas blas, Size n, Array a, Size lda, int* pivots, int* infos, Size batches) {
  lapack::check_extents({{"n", n}, {"lda", lda}, {"the batch count", batches}});
  lapack::factor_lu(blas.queue(), {n, n, batches}, general(a, n, lda, "lda"), {pivots, n}, infos);
}

inline void getrs_listed(Blas blas, Op op, Size n, Size nrhs, Array a, Size lda, const int* pivots, Array b,
                         Size ldb, int* info, Size batches) {
  lapack::check_extents({{"n", n}, {"nrhs", nrhs}, {"the batch count", batches}});
  int& result = required(info, "info");
  lapack::solve_lu(blas.queue(), {n, nrhs, batches}, op, general(a, n, lda, "lda"), {pivots, n},
                   general(b, n, ldb, "ldb"));
  result = 0;
}

inline void getri_listed(Blas blas, Size n, Array a, Size lda, const int* pivots, Array c, Size ldc,
                         int* infos, Size batches) {
  lapack::check_extents({{"n", n}, {"the batch count", batches}});
  lapack::invert_lu(blas.queue(), {n, n, batches}, general(a, n, lda, "lda"), {pivots, n},
                    general(c, n, ldc, "ldc"), infos);
}

inline void matinv_listed(Blas blas, Size n, Array a, Size lda, Array inverse, Size ldi, int* infos,
                          Size batches) {
  check_sizes({{"n", n}, {"the batch count", batches}});
  if (n > 32) reject(CUDA_ERROR_INVALID_VALUE, "n is {}, and may be at most 32", n);
  const Matrix input = general(a, n, lda, "lda"), output = general(inverse, n, ldi, "lda_inv");
  const Queue queue = blas.queue();
  const Shape shape = {n, n, batches};
  const library::Scratch copies(queue, batches * n * n * bytes_of(a.format)),
      rows(queue, batches * n * sizeof(int));
  const Matrix factors =
      general(Array(copies.data(), a.format).in_steps_of(n * n), n, std::max<Size>(n, 1), "n");
  const lapack::Pivots pivots = {rows.data<int>(), n};
  run(queue, copy_of(arithmetic_for(a.format), shape, input, factors));
  lapack::factor_lu(queue, shape, factors, pivots, nullptr);
  lapack::invert_lu(queue, shape, factors, pivots, output, infos);
}

inline void geqrf_listed(Blas blas, Size m, Size n, Array a, Size lda, Array tau, int* info, Size batches) {
  lapack::check_extents({{"m", m}, {"n", n}, {"the batch count", batches}});
  int& result = required(info, "info");
  lapack::factor_qr(blas.queue(), {m, n, batches}, general(a, m, lda, "lda"), vector(tau, std::min(m, n), 1));
  result = 0;
}

inline void gels_listed(Blas blas, Op op, Size m, Size n, Size nrhs, Array a, Size lda, Array c, Size ldc,
                        int* info, int* infos, Size batches) {
  lapack::check_extents({{"m", m}, {"n", n}, {"nrhs", nrhs}, {"the batch count", batches}});
  int& result = required(info, "info");
  if (op != CUBLAS_OP_N || m < n)
    reject(CUDA_ERROR_NOT_SUPPORTED, "it needs CUBLAS_OP_N, and at least as many rows as columns");
  lapack::solve_least_squares(blas.queue(), {m, n, batches}, general(a, m, lda, "lda"),
                              general(c, m, ldc, "ldc"), nrhs, infos);
  result = 0;
}

}  // namespace anywarp::cublas
