#pragma once

// Sparse matrices on the device, made from the nonzero elements of a dense model.

#include <cusparse.h>

#include "blas/factors.h"

struct Sparse : Owned<cusparseHandle_t> {
  Sparse() : Owned(cusparseCreate, cusparseDestroy) { CHECK_CUDA(cusparseSetStream(*this, own_stream())); }

  // This follows a query for `bytes`.
  void* work() { return spaces.emplace_back(bytes + 1).data(); }

  size_t bytes = 0;
  std::deque<Buffer<char>> spaces;
};

// With an empty row, if there are several.
template <typename T>
Dense random_sparse(int rows, int columns) {
  const Dense values = random_matrix<T>(rows, columns), chances = random_matrix<float>(rows, columns);
  return values.map([&](int i, int j) { return i != 2 && chances(i, j).real > 0 ? values(i, j) : Number(); });
}

inline bool is_zero(Number x) { return x.real == 0 && x.imaginary == 0; }

template <typename T, typename Index>
struct Arrays {
  // The values are those of `a` where `pattern` is not zero. `first` has the offsets, or COO's rows.
  Arrays(cusparseFormat_t format, const Dense& pattern, const Dense& a, int base) {
    const bool is_csc = format == CUSPARSE_FORMAT_CSC, is_coo = format == CUSPARSE_FORMAT_COO;
    if (!is_coo) first.push_back(base);
    for (int outer = 0; outer < (is_csc ? a.columns : a.rows); ++outer) {
      for (int inner = 0; inner < (is_csc ? a.rows : a.columns); ++inner) {
        const int i = is_csc ? inner : outer, j = is_csc ? outer : inner;
        if (is_zero(pattern(i, j))) continue;
        if (is_coo) first.push_back(base + i);
        second.push_back(base + inner);
        values.push_back(as<T>(a(i, j)));
      }
      if (!is_coo) first.push_back(base + values.size());
    }
  }

  std::vector<Index> first, second;
  std::vector<T> values;
};

template <typename Index>
constexpr cusparseIndexType_t kIndex = sizeof(Index) == 4 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;

template <typename T, typename Index = int>
struct SparseMatrix {
  SparseMatrix(cusparseFormat_t format, const Dense& a, int base = 0, cudaDataType type = kType<T>)
      : host(format, a, a, base),
        first(host.first),
        second(host.second),
        values(host.values),
        count(values.size()),
        descriptor(
            [&](cusparseSpMatDescr_t* made) {
              const auto from = static_cast<cusparseIndexBase_t>(base);
              if (format == CUSPARSE_FORMAT_COO)
                return cusparseCreateCoo(made, a.rows, a.columns, count, first, second, values, kIndex<Index>,
                                         from, type);
              return (format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc)(
                  made, a.rows, a.columns, count, first, second, values, kIndex<Index>, kIndex<Index>, from,
                  type);
            },
            cusparseDestroySpMat) {}

  operator cusparseSpMatDescr_t() const { return descriptor; }

  void expect(const Arrays<T, Index>& wanted) const {
    if (!wanted.first.empty()) expect_equal("the first indices", first.read(), wanted.first);
    if (wanted.values.empty()) return;
    expect_equal("the second indices", second.read(), wanted.second);
    const auto column = [](const std::vector<T>& all) {
      return Dense(all.size(), 1, [&](int i, int) { return number_of(all[i]); });
    };
    expect_close<T>("the values", column(values.read()), column(wanted.values));
  }

  void spoil() const {
    CHECK_CUDA(cudaMemset(first, 0x7f, first.bytes()));
    CHECK_CUDA(cudaMemset(second, 0x7f, second.bytes()));
    CHECK_CUDA(cudaMemset(values, 0xff, values.bytes()));
  }

  Arrays<T, Index> host;
  Buffer<Index> first, second;
  Buffer<T> values;
  int count;
  Owned<cusparseSpMatDescr_t> descriptor;
};

template <typename T>
struct DenseMatrix : OnDevice<T> {
  explicit DenseMatrix(const Dense& a, bool is_by_rows = false, cudaDataType type = kType<T>)
      : OnDevice<T>(a, [is_by_rows, rows = a.rows, columns = a.columns](
                           int i, int j) { return is_by_rows ? j + i * (columns + 3) : i + j * (rows + 3); }),
        descriptor(cusparseCreateDnMat, cusparseDestroyDnMat, a.rows, a.columns,
                   (is_by_rows ? a.columns : a.rows) + 3, this->buffer().data(), type,
                   is_by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL) {}

  Owned<cusparseDnMatDescr_t> descriptor;
};

template <typename T>
struct DenseVector : OnDevice<T> {
  explicit DenseVector(const Dense& x)
      : OnDevice<T>(x),
        descriptor(cusparseCreateDnVec, cusparseDestroyDnVec, x.rows, this->buffer().data(), kType<T>) {}

  Owned<cusparseDnVecDescr_t> descriptor;
};

inline cusparseOperation_t sparse_op(cublasOperation_t op) { return static_cast<cusparseOperation_t>(op); }

constexpr cusparseOperation_t kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr cusparseFormat_t kFormats[] = {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO};

// Asks for a workspace, prepares, and calls, on `sparse`.
#define WITH_WORK(name, ...)                                                   \
  CHECK_CUDA(cusparse##name##_bufferSize(sparse, __VA_ARGS__, &sparse.bytes)); \
  CHECK_CUDA(cusparse##name(sparse, __VA_ARGS__, sparse.work()))
#define PREPARED(name, ...)                                                    \
  CHECK_CUDA(cusparse##name##_bufferSize(sparse, __VA_ARGS__, &sparse.bytes)); \
  CHECK_CUDA(cusparse##name##_preprocess(sparse, __VA_ARGS__, sparse.work())); \
  CHECK_CUDA(cusparse##name(sparse, __VA_ARGS__, sparse.spaces.back().data()))
#define TYPED(name) pick<T>(cusparseS##name, cusparseD##name, cusparseC##name, cusparseZ##name)
#define SPARSE_CASE(name) FOUR_TYPES_CASE(name, Sparse, sparse)
