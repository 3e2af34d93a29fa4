#pragma once

#include "api/blas/arguments.h"
#include "api/lapack/operations.h"

// Factorisations and solves of a batch, on any device and without a trip to the host. Each `info` is device
// memory with an int for each matrix, which gets LAPACK's value.
namespace anywarp::lapack {

// Rejects what is negative, or too large for LAPACK's integers.
void check_extents(std::initializer_list<std::pair<const char*, Size>> sizes);

void swap_rows(const Queue& queue, const RowSwaps& swaps);
void factor_lu(const Queue& queue, Shape shape, const Matrix& a, Pivots pivots, int* info);
// Overwrites b, which has that shape.
void solve_lu(const Queue& queue, Shape shape, Op op, const Matrix& a, Pivots pivots, const Matrix& b);
void invert_lu(const Queue& queue, Shape shape, const Matrix& a, Pivots pivots, const Matrix& inverse,
               int* info);

void factor_cholesky(const Queue& queue, Shape shape, Uplo uplo, const Matrix& a, int* info);
void solve_cholesky(const Queue& queue, Shape shape, Uplo uplo, const Matrix& a, const Matrix& b);

void factor_qr(const Queue& queue, Shape shape, const Matrix& a, const Matrix& tau);
// For an `a` of that shape with no more columns than rows. The solutions replace the top of `c`.
void solve_least_squares(const Queue& queue, Shape shape, const Matrix& a, const Matrix& c, Size c_columns,
                         int* info);

}  // namespace anywarp::lapack
