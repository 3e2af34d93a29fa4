#include "api/cusparse/products.h"

#include "api/cusparse/launch.h"

namespace anywarp::cusparse {
namespace {

// An input may be one matrix for the whole batch.
Matrix repeated(Matrix input, int own, int batches) {
  if (own == 1) input.batch_step = 0;
  if (own != 1) check_match("the batch counts", own, batches);
  return input;
}

void multiply(const Handle& handle, const void* alpha, const Sparse& a, const DenseObject& b,
              const void* beta, const DenseObject& c, Type compute, bool is_sorted) {
  check_match("the inner sizes", a.columns, b.rows);
  check_match("the numbers of rows", a.rows, c.rows);
  check_match("the numbers of columns", b.columns, c.columns);
  const Arithmetic arithmetic = arithmetic_of(compute, {a.values.format, b.values.format, c.values.format});
  check_match("the kinds of the output and the computation", is_complex(c.values.format),
              is_complex(compute));
  SparseProduct product = {a,
                           repeated(b.checked(), b.batches, c.batches),
                           c.checked(),
                           handle->scalar(alpha, compute, "alpha"),
                           handle->scalar(beta, compute, "beta"),
                           c.columns,
                           0};
  const Queue queue = handle->queue();
  const Shape shape = {c.rows, c.columns, c.batches};
  if (a.count == 0 || product.alpha.is(0)) return scale(queue, shape, product.beta, c.values);

  const auto start = [&](const char* function, Size threads) {
    const Size blocks = divide_up(threads, kThreads);
    product.blocks_each = blocks;
    launch(queue, function, arithmetic, blocks * c.batches, product);
  };
  if (a.form == Sparse::Csr || (a.form == Sparse::Coo && is_sorted)) {
    const Type native = format_of(arithmetic);
    const bool is_fast = !a.by_row.is_wide && !a.by_column.is_wide && a.values.format == native &&
                         b.values.format == native && c.values.format == native;
    return start(is_fast ? "multiply_rows_fast" : "multiply_rows", c.rows * c.columns);
  }
  const size_t bytes = c.batches * c.rows * c.columns * bytes_of(format_of(arithmetic));
  const library::Scratch sums(queue, bytes);
  queue.clear(sums.data(), bytes);
  product.second = {.data = sums.data(),
                    .row_step = c.columns,
                    .column_step = 1,
                    .batch_step = c.rows * c.columns,
                    .format = format_of(arithmetic)};
  start("multiply_entries", a.count * c.columns);
  run(queue, Combination{arithmetic, Combination::Sum, shape, product.alpha, product.beta, product.second,
                         c.values, c.values});
}

Exchange exchange_of(Exchange::Kind kind, const SpVec& x, const DnVec& y) {
  check_match("the sizes of the vectors", x->rows, y->rows);
  arithmetic_of(x->values.format, {y->values.format});
  return {kind, x->checked(), y->checked()};
}

}  // namespace

void multiply_vector(const Handle& handle, cusparseOperation_t op, const void* alpha, const SpMat& a,
                     const DnVec& x, const void* beta, const DnVec& y, Type compute,
                     cusparseSpMVAlg_t algorithm, Unused /*work*/) {
  multiply(handle, alpha, apply(op, a->checked()), *x, beta, *y, compute,
           algorithm == CUSPARSE_SPMV_COO_ALG2 && op == CUSPARSE_OPERATION_NON_TRANSPOSE);
}

void multiply_matrix(const Handle& handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                     const void* alpha, const SpMat& a, const DnMat& b, const void* beta, const DnMat& c,
                     Type compute, cusparseSpMMAlg_t algorithm, Unused /*work*/) {
  Sparse sparse = apply(op_a, a->checked());
  sparse.values = repeated(sparse.values, a->batches, c->batches);
  if (a->batches == 1) sparse.by_row.batch_step = sparse.by_column.batch_step = 0;
  multiply(handle, alpha, sparse, apply(op_b, *b), beta, *c, compute,
           algorithm == CUSPARSE_SPMM_COO_ALG2 && op_a == CUSPARSE_OPERATION_NON_TRANSPOSE);
}

void sample_product(const Handle& handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                    const void* alpha, const DnMat& a, const DnMat& b, const void* beta, const SpMat& c,
                    Type compute, Unused /*algorithm*/, Unused /*work*/) {
  const DenseObject left = apply(op_a, *a), right = apply(op_b, *b);
  check_match("the inner sizes", left.columns, right.rows);
  check_match("the numbers of rows", left.rows, c->rows);
  check_match("the numbers of columns", right.columns, c->columns);
  const Arithmetic arithmetic =
      arithmetic_of(compute, {a->values.format, b->values.format, c->values.format});
  const Size blocks = divide_up(c->count, kThreads);
  const SparseProduct product = {c->checked(),
                                 repeated(left.values, a->batches, c->batches),
                                 repeated(right.values, b->batches, c->batches),
                                 handle->scalar(alpha, compute, "alpha"),
                                 handle->scalar(beta, compute, "beta"),
                                 left.columns,
                                 static_cast<uint32_t>(blocks)};
  launch(handle->queue(), "sample_product", arithmetic, blocks * c->batches, product);
}

void gather(const Handle& handle, const DnVec& y, const SpVec& x) {
  run(handle->queue(), exchange_of(Exchange::Gather, x, y));
}

void scatter(const Handle& handle, const SpVec& x, const DnVec& y) {
  run(handle->queue(), exchange_of(Exchange::Scatter, x, y));
}

void add_vector(const Handle& handle, const void* alpha, const SpVec& x, const void* beta, const DnVec& y) {
  Exchange exchange = exchange_of(Exchange::AddScaled, x, y);
  const Type type = format_of(arithmetic_for(y->values.format));
  exchange.alpha = handle->scalar(alpha, type, "alpha");
  const Queue queue = handle->queue();
  scale(queue, {y->rows}, handle->scalar(beta, type, "beta"), y->values);
  run(queue, exchange);
}

void dot(const Handle& handle, cusparseOperation_t op, const SpVec& x, const DnVec& y, void* result,
         Type compute, Unused /*work*/) {
  Exchange exchange = exchange_of(Exchange::Gather, x, y);
  const Arithmetic arithmetic = arithmetic_of(compute, {x->values.format, y->values.format});
  const Matrix values = apply(op, x->checked()).values;
  const Queue queue = handle->queue();
  const library::Scratch gathered(queue, x->count * bytes_of(y->values.format));
  exchange.sparse.values = {.data = gathered.data(), .format = y->values.format};
  run(queue, exchange);
  run(queue,
      Reduction{arithmetic, Reduction::Dot, x->count, values, exchange.sparse.values, {result, compute}},
      handle->is_on_host() ? Side::Host : Side::Device, {});
}

}  // namespace anywarp::cusparse
