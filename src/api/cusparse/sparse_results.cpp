#include "api/cusparse/sparse_results.h"

namespace anywarp::cusparse {
namespace {

// Sums the terms of one row at a time.
template <typename T>
class RowSum {
 public:
  explicit RowSum(Size columns) : sums_(columns), is_used_(columns) {}

  void add(Size column, T term) {
    if (!is_used_[column]) used_.push_back(column);
    sums_[column] = is_used_[column] ? sums_[column] + term : term;
    is_used_[column] = 1;
  }

  // Calls take(column, sum) for each in order, and starts the next row.
  template <typename Take>
  void finish(Take take) {
    std::ranges::sort(used_);
    for (const Size column : used_) {
      take(column, sums_[column]);
      is_used_[column] = 0;
    }
    used_.clear();
  }

 private:
  std::vector<T> sums_;
  std::vector<uint8_t> is_used_;
  std::vector<Size> used_;
};

// A copy that outlives the view of the device's memory.
template <typename T>
struct Factor {
  void load(const Sparse& pattern, const Matrix& stored) {
    rows = Rows(pattern);
    values.resize(pattern.count);
    for (Size k = 0; k < pattern.count; ++k) values[k] = stored.get<T>(k, 0);
  }

  Rows rows;
  std::vector<T> values;
};

template <typename T>
void multiply_band(const Factor<T>& a, const Factor<T>& b, Size columns, Range rows, Band& band) {
  RowSum<T> row(columns);
  for (Size i = rows.begin; i < rows.end; ++i) {
    for (const auto [middle, left] : a.rows[i]) {
      for (const auto [j, right] : b.rows[middle]) row.add(j, a.values[left] * b.values[right]);
    }
    row.finish([&](Size j, T sum) {
      const auto bytes = std::as_bytes(std::span(&sum, 1));
      band.columns.push_back(j);
      band.values.insert(band.values.end(), bytes.begin(), bytes.end());
    });
    band.ends.push_back(band.columns.size());
  }
}

template <typename T>
void multiply_bands(HostWork& host, const Sparse& a, const Sparse& b,
                    const std::shared_ptr<std::vector<Band>>& bands) {
  const auto factors = std::make_shared<std::array<Factor<T>, 2>>();
  const std::array patterns = {host.map_pattern(a), host.map_pattern(b)};
  const std::array values = {host.map_values(a, Access::Read), host.map_values(b, Access::Read)};
  host.run(2, [=](uint64_t side) { (*factors)[side].load(patterns[side], values[side]); });
  host.queue().run_tasks(bands->size(), [=](uint64_t part) {
    multiply_band((*factors)[0], (*factors)[1], b.columns, share_of(a.rows, bands->size(), part),
                  (*bands)[part]);
  });
}

void upload(const Queue& queue, const Indices& to, std::vector<Size> values) {
  if (to.is_wide) return queue.upload(static_cast<Size*>(to.data), std::move(values));
  queue.upload(static_cast<int*>(to.data), {values.begin(), values.end()});
}

// Calls finish(i, row) once each row has had term(side, place) for the entries of both matrices.
template <typename T, typename Term, typename Finish>
void add_rows(const std::array<Sparse, 2>& patterns, Term term, Finish finish) {
  const Rows both[] = {Rows(patterns[0]), Rows(patterns[1])};
  RowSum<T> row(patterns[0].columns);
  for (Size i = 0; i < patterns[0].rows; ++i) {
    for (const int side : {0, 1}) {
      for (const auto [j, place] : both[side][i]) row.add(j, term(side, place));
    }
    finish(i, row);
  }
}

}  // namespace

void compute_sparse_product(const Handle& handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                            Unused /*alpha*/, const SpMat& a, const SpMat& b, Unused /*beta*/, const SpMat& c,
                            Type compute, Unused /*algorithm*/, const SpGemm& state, size_t* bytes,
                            void* work) {
  const Sparse left = apply(op_a, a->checked()), right = apply(op_b, b->checked());
  check_form(*c, Sparse::Csr);
  check_match("the inner sizes", left.columns, right.rows);
  check_match("the numbers of rows", left.rows, c->rows);
  check_match("the numbers of columns", right.columns, c->columns);
  const Arithmetic arithmetic =
      arithmetic_of(compute, {a->values.format, b->values.format, c->values.format});
  if (work == nullptr) return kWorkSize(handle, bytes);

  HostWork host(handle);
  host.queue().forbid_capture();
  const auto bands = std::make_shared<std::vector<Band>>(parts_for(host.queue(), left.count));
  with_type(arithmetic, [&]<typename T> { multiply_bands<T>(host, left, right, bands); });
  host.queue().wait();
  Size count = 0;
  for (const Band& band : *bands) count += std::ssize(band.columns);
  if (count >= INT32_MAX && !c->by_row.is_wide)
    library::refuse(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES, "the product has {} entries", count);
  *state = {{}, c->rows, count, format_of(arithmetic), bands};
  c->count = count;
}

void copy_sparse_product(const Handle& handle, Unused /*op_a*/, Unused /*op_b*/, const void* alpha,
                         Unused /*a*/, Unused /*b*/, const void* beta, const SpMat& c, Type compute,
                         Unused /*algorithm*/, const SpGemm& state) {
  if (state->bands == nullptr || state->rows != c->rows || state->count != c->count)
    reject(CUDA_ERROR_INVALID_VALUE, "cusparseSpGEMM_compute has not been called for this matrix");
  check_form(*c, Sparse::Csr);
  if (c->checked().by_row.data == nullptr) api::reject_null("the array of offsets");
  const Scalar scale = handle->scalar(alpha, compute, "alpha"), kept = handle->scalar(beta, compute, "beta");
  std::vector<Size> offsets = {c->base}, columns;
  std::vector<std::byte> values;
  for (const Band& band : *state->bands) {
    for (const Size end : band.ends) offsets.push_back(c->base + std::ssize(columns) + end);
    for (const Size column : band.columns) columns.push_back(c->base + column);
    values.insert(values.end(), band.values.begin(), band.values.end());
  }
  const Queue queue = handle->queue();
  const library::Scratch products(queue, values.size());
  upload(queue, c->by_row, std::move(offsets));
  upload(queue, c->by_column, std::move(columns));
  queue.upload(products.data(), std::move(values));
  run(queue, Combination{arithmetic_for(state->format),
                         Combination::Sum,
                         {c->count},
                         scale,
                         kept,
                         {.data = products.data(), .format = state->format},
                         c->values,
                         c->values});
}

void count_sum(const Handle& handle, Size m, Size n, const Legacy& a, Size a_count, const int* a_offsets,
               const int* a_indices, const Legacy& b, Size b_count, const int* b_offsets,
               const int* b_indices, const Legacy& c, int* c_offsets, int* c_count, Unused /*work*/) {
  const Array none = static_cast<const float*>(nullptr);
  const int base = general_base(c);
  required(c_count);
  HostWork host(handle);
  const std::array patterns = {
      host.map_pattern(describe_csr(m, n, a_count, a_offsets, a_indices, none, general_base(a))),
      host.map_pattern(describe_csr(m, n, b_count, b_offsets, b_indices, none, general_base(b)))};
  int* offsets = host.map("the array of offsets", Access::Write, c_offsets, m + 1);
  if (handle->is_on_host()) host.queue().forbid_capture();
  int* count = handle->is_on_host() ? c_count : host.map("the count", Access::Write, c_count, 1);
  host.run(1, [=](uint64_t) {
    int total = offsets[0] = base;
    add_rows<float>(
        patterns, [](int, Size) { return 0.0f; },
        [&](Size i, auto& row) {
          row.finish([&](Size, float) { ++total; });
          offsets[i + 1] = total;
        });
    *count = total - base;
  });
  if (handle->is_on_host()) host.queue().wait();
}

void add_matrices(const Handle& handle, Size m, Size n, Array alpha, const Legacy& a, Size a_count,
                  Array a_values, const int* a_offsets, const int* a_indices, Array beta, const Legacy& b,
                  Size b_count, Array b_values, const int* b_offsets, const int* b_indices, const Legacy& c,
                  Array c_values, int* c_offsets, int* c_indices, Unused /*work*/) {
  const Sparse first = describe_csr(m, n, a_count, a_offsets, a_indices, a_values, general_base(a)),
               second = describe_csr(m, n, b_count, b_offsets, b_indices, b_values, general_base(b));
  const int base = general_base(c);
  HostWork host(handle);
  int end = 0;
  host.queue().fetch(&end, &required(c_offsets, "the array of offsets") + m, sizeof end);
  const Size count = end - base;
  check_sizes({{"the number of entries in the result", count}});
  const std::array patterns = {host.map_pattern(first), host.map_pattern(second)};
  const std::array values = {host.map_values(first, Access::Read), host.map_values(second, Access::Read)};
  const std::array factors = {host.map("alpha", handle->scalar(alpha.data, alpha.format, "alpha")),
                              host.map("beta", handle->scalar(beta.data, beta.format, "beta"))};
  int* columns = host.map("the array of columns", Access::Write, c_indices, count);
  const Matrix sums = host.map_vector("the array of values", Access::Write, c_values, count);
  host.run(1, [=](uint64_t) {
    with_type(arithmetic_for(sums.format), [&]<typename T> {
      Size k = 0;
      const auto take = [&](Size j, T sum) {
        if (k == count) throw std::out_of_range("the offsets are not those of cusparseXcsrgeam2Nnz");
        columns[k] = base + j;
        sums.set(k++, 0, sum);
      };
      add_rows<T>(
          patterns,
          [&](int side, Size place) { return factors[side].get<T>() * values[side].get<T>(place, 0); },
          [&](Size, auto& row) { row.finish(take); });
    });
  });
}

}  // namespace anywarp::cusparse
