#include "api/cusparse/conversions.h"

#include <numeric>

#include "api/cusparse/host_rows.h"
#include "api/cusparse/launch.h"

namespace anywarp::cusparse {
namespace {

void number(const Handle& handle, const Numbering& work) {
  if (work.count > 0 && work.result == nullptr) api::reject_null("the output");
  if (work.sparse.count > 0 && work.sparse.by_row.data == nullptr) api::reject_null("the input");
  handle->queue().launch(kernels(), "sparse_number", {divide_up(work.count, kThreads), kThreads}, work);
}

Sparse rows_only(Sparse::Form form, const int* by_row, Size count, Size rows, cusparseIndexBase_t base) {
  return describe(form, rows, 1, count, {by_row, nullptr, nullptr}, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                  base, CUDA_R_32F);
}

// Puts element places[k] at k, in each array that is not null.
void reorder(const std::vector<int>& places, std::initializer_list<int*> arrays) {
  for (int* array : arrays) {
    if (array == nullptr) continue;
    const std::vector<int> old(array, array + places.size());
    std::ranges::transform(places, array, [&](int place) { return old[place]; });
  }
}

void check_same_shape(const SparseObject& sparse, const DenseObject& dense) {
  check_match("the numbers of rows", sparse.rows, dense.rows);
  check_match("the numbers of columns", sparse.columns, dense.columns);
  check_match("the types", sparse.values.format, dense.values.format);
  arithmetic_of(dense.values.format, {sparse.values.format});
  if (sparse.batches != 1 || dense.batches != 1)
    reject(CUDA_ERROR_NOT_SUPPORTED, "a conversion takes no batch");
}

// Writes the offsets if there are any, and the first `room` entries. Returns the number of entries.
std::shared_ptr<Size> list_nonzeros(HostWork& host, const DenseObject& dense, const Sparse& sparse,
                                    Size room) {
  const bool is_csc = sparse.form == Sparse::Csc, is_coo = sparse.form == Sparse::Coo;
  const Sparse target = is_csc ? sparse.transposed() : sparse;
  const Matrix stored =
      host.map("the dense matrix", Access::Read, dense.checked(), {dense.rows, dense.columns});
  const Matrix matrix = is_csc ? stored.transposed() : stored;
  const bool has_offsets = !is_coo && target.by_row.data != nullptr;
  const Indices rows = host.map("an array of indices", Access::Write, target.by_row,
                                has_offsets ? target.rows + 1
                                : is_coo    ? room
                                            : 0);
  const Indices columns = host.map("an array of indices", Access::Write, target.by_column, room);
  auto count = std::make_shared<Size>(0);
  host.run(1, [=](uint64_t) {
    Size k = 0;
    with_type(arithmetic_for(matrix.format), [&]<typename T> {
      for (Size i = 0; i < target.rows; ++i) {
        if (has_offsets) rows.set(i, target.base + k);
        for (Size j = 0; j < target.columns; ++j) {
          if (matrix.get<T>(i, j) == T(0) || k++ >= room) continue;
          if (is_coo) rows.set(k - 1, target.base + i);
          columns.set(k - 1, target.base + j);
        }
      }
    });
    if (room > 0 && k != room) throw std::length_error("the dense matrix has changed since its analysis");
    if (has_offsets) rows.set(target.rows, target.base + k);
    *count = k;
  });
  return count;
}

}  // namespace

void count_up(const Handle& handle, Size n, int* order) {
  check_sizes({{"n", n}});
  number(handle, {Numbering::CountUp, {}, order, n});
}

void compress_rows(const Handle& handle, const int* indices, Size count, Size m, int* offsets,
                   cusparseIndexBase_t base) {
  number(handle, {Numbering::Offsets, rows_only(Sparse::Coo, indices, count, m, base), offsets,
                  m == 0 && offsets == nullptr ? 0 : m + 1});
}

void expand_rows(const Handle& handle, const int* offsets, Size count, Size m, int* indices,
                 cusparseIndexBase_t base) {
  number(handle, {Numbering::Rows, rows_only(Sparse::Csr, offsets, count, m, base), indices, count});
}

void transpose(const Handle& handle, Size m, Size n, Size count, const void* values, const int* offsets,
               const int* indices, void* new_values, int* new_offsets, int* new_indices, Type type,
               cusparseAction_t action, cusparseIndexBase_t base, Unused /*algorithm*/, Unused /*work*/) {
  const Size element = is_second_choice(action, "action") ? bytes_of(type) : 0;
  HostWork host(handle);
  const Sparse pattern = host.map_pattern(describe_csr(m, n, count, offsets, indices, {values, type}, base));
  const auto* from =
      host.map("the array of values", Access::Read, static_cast<const std::byte*>(values), count * element);
  auto* to = host.map("the array of new values", Access::Write, static_cast<std::byte*>(new_values),
                      count * element);
  int* starts = host.map("the array of new offsets", Access::Write, new_offsets, n + 1);
  int* rows = host.map("the array of new indices", Access::Write, new_indices, count);
  host.run(1, [=](uint64_t) {
    const Rows columns(pattern.transposed());
    for (Size j = 0; j <= n; ++j) starts[j] = pattern.base + columns.starts[j];
    for (size_t k = 0; k < columns.entries.size(); ++k) {
      rows[k] = pattern.base + columns.entries[k].column;
      std::copy_n(from + columns.entries[k].place * element, element, to + k * element);
    }
  });
}

void sparse_to_dense(const Handle& handle, const SpMat& a, const DnMat& b, Unused /*algorithm*/,
                     Unused /*work*/) {
  check_same_shape(*a, *b);
  const Exchange exchange = {Exchange::Scatter, a->checked(), b->checked()};
  const Queue queue = handle->queue();
  scale(queue, {b->rows, b->columns}, Scalar::of(0), b->values);
  run(queue, exchange);
}

void count_dense(const Handle& handle, const DnMat& a, const SpMat& b, Unused /*algorithm*/,
                 Unused /*work*/) {
  check_same_shape(*b, *a);
  HostWork host(handle);
  host.queue().forbid_capture();
  const std::shared_ptr<Size> count = list_nonzeros(host, *a, *b, 0);
  host.queue().wait();
  b->count = *count;
}

void dense_to_sparse(const Handle& handle, const DnMat& a, const SpMat& b, Unused /*algorithm*/,
                     Unused /*work*/) {
  check_same_shape(*b, *a);
  HostWork host(handle);
  list_nonzeros(host, *a, b->checked(), b->count);
  run(handle->queue(), Exchange{Exchange::Gather, *b, a->values});
}

void sort_pairs(const Handle& handle, Size count, int* major, int* minor, int* order) {
  HostWork host(handle);
  major = host.map("an array of indices", Access::Update, major, count);
  minor = host.map("an array of indices", Access::Update, minor, count);
  if (order != nullptr) order = host.map("the permutation", Access::Update, order, count);
  host.run(1, [=](uint64_t) {
    std::vector<int> places(count);
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](int k) { return std::tuple(major[k], minor[k], k); });
    reorder(places, {major, minor, order});
  });
}

void sort_rows(const Handle& handle, Sparse matrix, int* order) {
  if (matrix.count == 0) return;
  HostWork host(handle);
  matrix.by_row = host.map("the array of offsets", Access::Read, matrix.by_row, matrix.rows + 1);
  matrix.by_column = host.map("the array of indices", Access::Update, matrix.by_column, matrix.count);
  if (order != nullptr) order = host.map("the permutation", Access::Update, order, matrix.count);
  host.run(1, [=](uint64_t) {
    const Rows rows(matrix);
    int* columns = static_cast<int*>(matrix.by_column.data);
    std::vector<int> places(rows.entries.size());
    std::iota(places.begin(), places.end(), 0);
    for (Size i = 0; i < matrix.rows; ++i)
      std::ranges::sort(places.begin() + rows.starts[i], places.begin() + rows.starts[i + 1], {},
                        [&](int k) { return std::pair(columns[k], k); });
    reorder(places, {columns, order});
  });
}

}  // namespace anywarp::cusparse
