// cuSPARSE's kernels. A thread takes one element of the result, or one entry of the sparse matrix.

#include "api/blas/kernels/variants.cuh"
#include "api/cusparse/sparse.h"

namespace anywarp::cusparse {
namespace {

ANYWARP_DEVICE int64_t thread_in(unsigned block) { return int64_t{block} * blockDim.x + threadIdx.x; }

// The fast variant is for 32-bit indices, and numbers that are stored as they are computed.
template <typename T, bool kIsFast>
struct Operands {
  ANYWARP_DEVICE explicit Operands(const SparseProduct& product)
      : index(thread_in(blockIdx.x % product.blocks_each)),
        sparse(product.sparse.in_batch(blockIdx.x / product.blocks_each)),
        first(as_plain(product.first.in_batch(blockIdx.x / product.blocks_each))),
        second(as_plain(product.second.in_batch(blockIdx.x / product.blocks_each))) {
    sparse.values = as_plain(sparse.values);
    sparse.values.row_step = 1;
    if (!kIsFast) return;
    sparse.by_row.is_wide = sparse.by_column.is_wide = false;
    sparse.values.format = first.format = second.format = kFormatOf<T>;
  }

  int64_t index;
  Sparse sparse;
  Matrix first, second;
};

template <typename T>
ANYWARP_DEVICE void update(const SparseProduct& product, const Matrix& output, int64_t i, int64_t j, T sum) {
  const T beta = product.beta.get<T>();
  const T value = scaled(product.alpha.get<T>(), sum);
  output.set(i, j, beta == T(0) ? value : value + scaled(beta, output.get<T>(i, j)));
}

// Splits an index, without a slow division where it has 32 bits.
ANYWARP_DEVICE int64_t quotient(int64_t index, int64_t size) {
  return (index | size) >> 32 == 0 ? static_cast<uint32_t>(index) / static_cast<uint32_t>(size)
                                   : index / size;
}

// For CSR, and for COO that is sorted by row. Neighbouring threads write neighbouring elements.
template <typename T, bool kIsFast>
ANYWARP_DEVICE void multiply_rows(const SparseProduct& product) {
  const auto [index, a, b, c] = Operands<T, kIsFast>(product);
  if (index >= a.rows * product.extent) return;
  const bool runs_down = c.row_step == 1;
  const int64_t run = runs_down ? a.rows : product.extent, outer = quotient(index, run),
                inner = index - outer * run;
  const int64_t i = runs_down ? inner : outer, j = runs_down ? outer : inner;
  const auto start_of = [&](int64_t row) {
    return a.form == Sparse::Csr ? a.by_row.get(row) - a.base : a.by_row.first_from(row + a.base, a.count);
  };
  T sum = 0;
  const int64_t end = start_of(i + 1);
#pragma unroll 1
  for (int64_t k = start_of(i); k < end; ++k)
    sum = sum + a.values.template get<T>(k, 0) * b.template get<T>(a.by_column.get(k) - a.base, j);
  update(product, c, i, j, sum);
}

// For any format. It adds a * b to sums that are stored as T.
template <typename T, bool kIsFast>
ANYWARP_DEVICE void multiply_entries(const SparseProduct& product) {
  const auto [index, a, b, sums] = Operands<T, kIsFast>(product);
  if (index >= a.count * product.extent) return;
  const int64_t k = quotient(index, product.extent), j = index - k * product.extent;
  const T term = a.values.template get<T>(k, 0) * b.template get<T>(a.column_of(k), j);
  auto* parts = reinterpret_cast<Real<T>*>(static_cast<T*>(sums.data) + sums.index_of(a.row_of(k), j));
  atomicAdd(parts, real_of(term));
  if (kIsComplex<T>) atomicAdd(parts + 1, imaginary_of(term));
}

template <typename T, bool kIsFast>
ANYWARP_DEVICE void sample_product(const SparseProduct& product) {
  const auto [k, c, a, b] = Operands<T, kIsFast>(product);
  if (k >= c.count) return;
  const int64_t i = c.row_of(k), j = c.column_of(k);
  T sum = 0;
#pragma unroll 1
  for (int64_t p = 0; p < product.extent; ++p) sum = sum + a.template get<T>(i, p) * b.template get<T>(p, j);
  update(product, c.values, k, 0, sum);
}

template <typename T>
ANYWARP_DEVICE void exchange(const Exchange& work) {
  const int64_t k = thread_in(blockIdx.x);
  if (k >= work.sparse.count) return;
  const Matrix values = as_plain(work.sparse.values), dense = as_plain(work.dense);
  const int64_t i = work.sparse.row_of(k), j = work.sparse.column_of(k);
  if (work.kind == Exchange::Gather) return values.set(k, 0, dense.get<T>(i, j));
  const T value = values.get<T>(k, 0);
  dense.set(i, j,
            work.kind == Exchange::Scatter ? value : dense.get<T>(i, j) + scaled(work.alpha.get<T>(), value));
}

}  // namespace

extern "C" __global__ void sparse_number(const Numbering work) {
  const int64_t i = thread_in(blockIdx.x);
  if (i >= work.count) return;
  const Sparse& a = work.sparse;
  work.result[i] = a.base + (work.kind == Numbering::CountUp ? i
                             : work.kind == Numbering::Rows  ? a.row_of(i)
                                                             : a.by_row.first_from(i + a.base, a.count));
}

#define KERNEL(name, Operation, ...) \
  extern "C" __global__ void sparse_##name(const Operation operation) { __VA_ARGS__(operation); }
#define KERNELS(letter, T)                                                     \
  KERNEL(multiply_rows_fast_##letter, SparseProduct, multiply_rows<T, true>)   \
  KERNEL(multiply_rows_##letter, SparseProduct, multiply_rows<T, false>)       \
  KERNEL(multiply_entries_##letter, SparseProduct, multiply_entries<T, false>) \
  KERNEL(sample_product_##letter, SparseProduct, sample_product<T, false>)     \
  KERNEL(exchange_##letter, Exchange, exchange<T>)
KERNELS(S, float)
KERNELS(D, double)
KERNELS(C, Complex<float>)
KERNELS(Z, Complex<double>)

}  // namespace anywarp::cusparse
