#include "api/cusparse/triangular.h"

namespace anywarp::cusparse {
namespace {

void analyse(const Handle& handle, cusparseOperation_t op, const SpMat& a, Analysis& analysis) {
  check_match("the numbers of rows and columns", a->rows, a->columns);
  const Sparse matrix = apply(op, a->checked());
  HostWork host(handle);
  const auto rows = std::make_shared<Rows>();
  host.run(1, [rows, pattern = host.map_pattern(matrix)](uint64_t) { *rows = Rows(pattern); });
  analysis.analysed = matrix;
  analysis.rows = rows;
}

struct Substitution {
  // Entries outside the triangle are ignored.
  template <typename T>
  void solve(Size j) const {
    for (Size step = 0; step < order; ++step) {
      const Size i = is_upper ? order - 1 - step : step;
      T sum = x.get<T>(i, j), diagonal = 0;
      for (const auto [column, place] : (*rows)[i]) {
        if (column == i) diagonal = diagonal + values.get<T>(place, 0);
        if (is_upper ? column > i : column < i) sum = sum - values.get<T>(place, 0) * x.get<T>(column, j);
      }
      x.set(i, j, is_unit ? sum : divided(sum, diagonal));
    }
  }

  std::shared_ptr<const Rows> rows;
  Size order;
  bool is_upper, is_unit;
  Matrix values, x;
};

void solve(const Handle& handle, cusparseOperation_t op, const void* alpha, const SpMat& a,
           const DenseObject& b, const DenseObject& c, Type compute, const Analysis& analysis) {
  const Sparse matrix = apply(op, a->checked());
  const Sparse& known = analysis.analysed;
  if (analysis.rows == nullptr || known.rows != matrix.rows || known.count != matrix.count ||
      known.by_row.data != matrix.by_row.data)
    reject(CUDA_ERROR_INVALID_VALUE, "the matrix has not been analysed for this operation");
  check_match("the numbers of rows", a->rows, b.rows);
  check_match("the numbers of rows", a->rows, c.rows);
  check_match("the numbers of columns", b.columns, c.columns);
  if (a->batches != 1 || b.batches != 1 || c.batches != 1)
    reject(CUDA_ERROR_NOT_SUPPORTED, "a solve takes no batch");
  const Arithmetic arithmetic = arithmetic_of(compute, {a->values.format, b.values.format, c.values.format});

  const Shape shape = {c.rows, c.columns};
  run(handle->queue(), Combination{arithmetic,
                                   Combination::Scale,
                                   shape,
                                   handle->scalar(alpha, compute, "alpha"),
                                   {},
                                   b.checked(),
                                   {},
                                   c.checked()});
  HostWork host(handle);
  const Substitution substitution = {analysis.rows,
                                     a->rows,
                                     (a->is_upper != 0) == (op == CUSPARSE_OPERATION_NON_TRANSPOSE),
                                     a->is_unit != 0,
                                     host.map_values(matrix, Access::Read),
                                     host.map("the output", Access::Update, c.values, shape)};
  host.run(c.columns, [substitution, arithmetic](uint64_t j) {
    with_type(arithmetic, [&]<typename T> { substitution.solve<T>(j); });
  });
}

}  // namespace

void analyse_for_vector(const Handle& handle, cusparseOperation_t op, Unused /*alpha*/, const SpMat& a,
                        Unused /*x*/, Unused /*y*/, Unused /*compute*/, Unused /*algorithm*/,
                        const SpSv& state, Unused /*work*/) {
  analyse(handle, op, a, *state);
}

void analyse_for_matrix(const Handle& handle, cusparseOperation_t op_a, Unused /*op_b*/, Unused /*alpha*/,
                        const SpMat& a, Unused /*b*/, Unused /*c*/, Unused /*compute*/, Unused /*algorithm*/,
                        const SpSm& state, Unused /*work*/) {
  analyse(handle, op_a, a, *state);
}

void solve_vector(const Handle& handle, cusparseOperation_t op, const void* alpha, const SpMat& a,
                  const DnVec& x, const DnVec& y, Type compute, Unused /*algorithm*/, const SpSv& state) {
  solve(handle, op, alpha, a, *x, *y, compute, *state);
}

void solve_matrix(const Handle& handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
                  const SpMat& a, const DnMat& b, const DnMat& c, Type compute, Unused /*algorithm*/,
                  const SpSm& state) {
  solve(handle, op_a, alpha, a, apply(op_b, *b), *c, compute, *state);
}

}  // namespace anywarp::cusparse
