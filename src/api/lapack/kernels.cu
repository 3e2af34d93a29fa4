// The parts of LU, Cholesky and QR that are not products.

#include "api/blas/kernels/variants.cuh"
#include "api/lapack/operations.h"

namespace anywarp::lapack {
namespace {

template <typename T>
ANYWARP_DEVICE Matrix own_matrix(const Matrix& matrix, unsigned batch) {
  Matrix result = as_plain(matrix.in_batch(batch));
  result.format = kFormatOf<T>;
  result.is_conjugated = false;
  return result;
}

ANYWARP_DEVICE void report_failure(const Panel& panel, int column) {
  if (threadIdx.x == 0 && panel.info != nullptr && panel.info[blockIdx.x] == 0)
    panel.info[blockIdx.x] = column + 1;
}

template <typename T>
ANYWARP_DEVICE void swap_rows(const Matrix& a, int one, int other, int column) {
  const T kept = a.get<T>(one, column);
  a.set(one, column, a.get<T>(other, column));
  a.set(other, column, kept);
}

// The first row from j down with the largest element in column j.
template <typename T>
ANYWARP_DEVICE int find_pivot(const Matrix& a, int rows, int j) {
  __shared__ Real<T> sizes[kFactorThreads];
  __shared__ int places[kFactorThreads];
  const unsigned t = threadIdx.x;
  Real<T> largest = -1;
  int place = j;
  for (int i = j + t; i < rows; i += kFactorThreads) {
    const Real<T> size = magnitude(a.get<T>(i, j));
    if (size > largest) largest = size, place = i;
  }
  sizes[t] = largest, places[t] = place;
#pragma unroll 1
  for (unsigned half = kFactorThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half &&
        (sizes[t + half] > sizes[t] || (sizes[t + half] == sizes[t] && places[t + half] < places[t])))
      sizes[t] = sizes[t + half], places[t] = places[t + half];
  }
  __syncthreads();
  return places[0];
}

template <typename T>
ANYWARP_DEVICE void factor_lu(const Panel& panel) {
  const Matrix a = own_matrix<T>(panel.a, blockIdx.x);
  for (int j = panel.first; j < panel.end; ++j) {
    if (panel.pivots.data != nullptr) {
      const int row = find_pivot<T>(a, panel.rows, j);
      if (threadIdx.x == 0) panel.pivots.set(blockIdx.x, j, row);
      for (int k = panel.first + threadIdx.x; k < panel.end; k += kFactorThreads) swap_rows<T>(a, j, row, k);
      __syncthreads();
    }
    const T pivot = a.get<T>(j, j);
    if (pivot == T(0)) report_failure(panel, j);
    for (int i = j + 1 + threadIdx.x; i < panel.rows; i += kFactorThreads) {
      const T factor = pivot == T(0) ? a.get<T>(i, j) : divided(a.get<T>(i, j), pivot);
      a.set(i, j, factor);
#pragma unroll 1
      for (int k = j + 1; k < panel.end; ++k) a.set(i, k, a.get<T>(i, k) - factor * a.get<T>(j, k));
    }
    __syncthreads();
  }
}

// Of the lower triangle of the panel's top square.
template <typename T>
ANYWARP_DEVICE void factor_cholesky(const Panel& panel) {
  const Matrix a = own_matrix<T>(panel.a, blockIdx.x);
  for (int j = panel.first; j < panel.end; ++j) {
    const Real<T> square = real_of(a.get<T>(j, j));
    if (!(square > 0)) return report_failure(panel, j);
    __syncthreads();
    const T root = sqrt(square);
    for (int i = j + threadIdx.x; i < panel.end; i += kFactorThreads)
      a.set(i, j, i == j ? root : divided(a.get<T>(i, j), root));
    __syncthreads();
    for (int i = j + 1 + threadIdx.x; i < panel.end; i += kFactorThreads) {
#pragma unroll 1
      for (int k = j + 1; k <= i; ++k)
        a.set(i, k, a.get<T>(i, k) - a.get<T>(i, j) * conjugate(a.get<T>(k, j)));
    }
    __syncthreads();
  }
}

template <typename T>
ANYWARP_DEVICE void find_zero_diagonal(const Panel& panel) {
  const Matrix a = own_matrix<T>(panel.a, blockIdx.x);
  for (int j = panel.first; j < panel.end; ++j) {
    if (a.get<T>(j, j) == T(0)) return report_failure(panel, j);
  }
}

template <typename T>
ANYWARP_DEVICE void swap_all_rows(const RowSwaps& swaps) {
  const unsigned blocks_each = (swaps.columns + kFactorThreads - 1) / kFactorThreads,
                 batch = blockIdx.x / blocks_each;
  const int column = blockIdx.x % blocks_each * kFactorThreads + threadIdx.x;
  if (column >= swaps.columns) return;
  const Matrix a = own_matrix<T>(swaps.a, batch);
#pragma unroll 1
  for (int step = swaps.first; step < swaps.end; ++step) {
    const int i = swaps.goes_back ? swaps.first + swaps.end - 1 - step : step;
    swap_rows<T>(a, i, swaps.pivots.get(batch, i), column);
  }
}

// Applies the adjoint of the reflection in column j of `a` to column k of `target`.
template <typename T>
ANYWARP_DEVICE void reflect(const Matrix& a, int rows, int j, T tau, const Matrix& target, int k) {
  T sum = target.get<T>(j, k);
#pragma unroll 1
  for (int i = j + 1; i < rows; ++i) sum = sum + conjugate(a.get<T>(i, j)) * target.get<T>(i, k);
  sum = conjugate(tau) * sum;
  target.set(j, k, target.get<T>(j, k) - sum);
#pragma unroll 1
  for (int i = j + 1; i < rows; ++i) target.set(i, k, target.get<T>(i, k) - sum * a.get<T>(i, j));
}

// With the signs and the storage of LAPACK's geqrf.
template <typename T>
ANYWARP_DEVICE void factor_qr(const Reflections& work) {
  const Matrix a = own_matrix<T>(work.a, blockIdx.x), c = own_matrix<T>(work.c, blockIdx.x);
  for (int j = 0; j < work.columns && j < work.rows; ++j) {
    const T head = a.get<T>(j, j);
    Real<T> rest = magnitude(imaginary_of(head));
#pragma unroll 1
    for (int i = j + 1; i < work.rows; ++i)
      rest = length_of(rest, length_of(real_of(a.get<T>(i, j)), imaginary_of(a.get<T>(i, j))));
    const T beta = -copysign(length_of(rest, real_of(head)), real_of(head));
    const T tau = rest == 0 ? T(0) : divided(beta - head, beta);
    if (threadIdx.x == 0 && work.tau.data != nullptr) own_matrix<T>(work.tau, blockIdx.x).set(j, 0, tau);
    __syncthreads();
    if (rest == 0) continue;
    for (int i = j + threadIdx.x; i < work.rows; i += kFactorThreads)
      a.set(i, j, i == j ? beta : divided(a.get<T>(i, j), head - beta));
    __syncthreads();
    for (int k = j + 1 + threadIdx.x; k < work.columns; k += kFactorThreads)
      reflect(a, work.rows, j, tau, a, k);
    for (int k = threadIdx.x; k < work.c_columns; k += kFactorThreads) reflect(a, work.rows, j, tau, c, k);
    __syncthreads();
  }
}

}  // namespace

#define KERNEL(function, Operation, letter, T)                                         \
  extern "C" __global__ void lapack_##function##_##letter(const Operation operation) { \
    function<T>(operation);                                                            \
  }
#define KERNELS(...)                             \
  KERNEL(factor_lu, Panel, __VA_ARGS__)          \
  KERNEL(factor_cholesky, Panel, __VA_ARGS__)    \
  KERNEL(find_zero_diagonal, Panel, __VA_ARGS__) \
  KERNEL(swap_all_rows, RowSwaps, __VA_ARGS__)   \
  KERNEL(factor_qr, Reflections, __VA_ARGS__)
KERNELS(S, float)
KERNELS(D, double)
KERNELS(C, Complex<float>)
KERNELS(Z, Complex<double>)

}  // namespace anywarp::lapack
