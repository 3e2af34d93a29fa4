#include "api/lapack/factor.h"

#include "api/lapack/host_factor.h"

namespace anywarp {
std::string_view lapack_kernels_ptx();
}

namespace anywarp::lapack {
namespace {

constexpr int kPanelWidth = 32;

template <typename Operation>
void launch(const Queue& queue, const char* function, const Operation& operation, int64_t blocks,
            unsigned threads = kFactorThreads) {
  static auto& kernels = *new library::Kernels(lapack_kernels_ptx());
  const char letter = letter_for(arithmetic_for(operation.a.format));
  queue.launch(kernels, fmt::format("lapack_{}_{}", function, letter), {blocks, threads}, operation);
}

bool is_empty(Shape shape) { return shape.rows == 0 || shape.columns == 0 || shape.batches == 0; }

void require(Shape shape, const Matrix& matrix, const char* role) {
  if (!is_empty(shape) && matrix.data == nullptr) api::reject_null(role);
}

void clear_info(const Queue& queue, int* info, Size batches) {
  if (info != nullptr) queue.clear(info, batches * sizeof(int));
}

void swap_rows(const Queue& queue, const RowSwaps& swaps, Size batches) {
  if (swaps.pivots.data != nullptr)
    launch(queue, "swap_all_rows", swaps, divide_up(swaps.columns, kFactorThreads) * batches);
}

void solve(const Queue& queue, Shape shape, const Matrix& triangle, const Matrix& b) {
  run(queue, Triangular{arithmetic_for(b.format), true, shape, triangle, b}, Scalar::of(1));
}

void subtract_product(const Queue& queue, Shape shape, Size depth, const Matrix& a, const Matrix& b,
                      const Matrix& d) {
  run(queue, Product{arithmetic_for(d.format), shape, depth, Scalar::of(-1), Scalar::of(1), a, b, d, d});
}

Matrix lower(const Matrix& a) { return triangle(a, CUBLAS_FILL_MODE_LOWER); }
Matrix upper(const Matrix& a) { return triangle(a, CUBLAS_FILL_MODE_UPPER); }
Matrix unit_lower(const Matrix& a) { return with_diagonal(lower(a), CUBLAS_DIAG_UNIT); }

void find_zero_diagonal(const Queue& queue, Shape shape, const Matrix& a, int* info) {
  clear_info(queue, info, shape.batches);
  const Panel panel = {a, 0, 0, static_cast<int>(shape.columns), static_cast<int*>(nullptr), info};
  if (info != nullptr && !is_empty(shape)) launch(queue, "find_zero_diagonal", panel, shape.batches, 1);
}

}  // namespace

void check_extents(std::initializer_list<std::pair<const char*, Size>> sizes) {
  check_sizes(sizes);
  for (const auto& [name, size] : sizes) {
    if (size > INT32_MAX - 1024) reject(CUDA_ERROR_NOT_SUPPORTED, "{} is {}, which is too large", name, size);
  }
}

void swap_rows(const Queue& queue, const RowSwaps& swaps) {
  queue.workers() > 0 ? host::swap_rows(queue, swaps) : swap_rows(queue, swaps, 1);
}

void factor_lu(const Queue& queue, Shape shape, const Matrix& a, Pivots pivots, int* info) {
  require(shape, a, "the matrix");
  if (!is_empty(shape) && queue.workers() > 0 && pivots.data != nullptr)
    return host::factor_lu(queue, shape, a, pivots, info);
  clear_info(queue, info, shape.batches);
  const int rows = shape.rows, columns = shape.columns, steps = std::min(rows, columns);
  for (int first = 0; first < steps; first += kPanelWidth) {
    const int end = std::min(first + kPanelWidth, steps), right = columns - end;
    launch(queue, "factor_lu", Panel{a, rows, first, end, pivots, info}, shape.batches);
    swap_rows(queue, {a, first, first, end, pivots}, shape.batches);
    swap_rows(queue, {a.from(0, end), right, first, end, pivots}, shape.batches);
    solve(queue, {end - first, right, shape.batches}, unit_lower(a.from(first, first)), a.from(first, end));
    subtract_product(queue, {rows - end, right, shape.batches}, end - first, a.from(end, first),
                     a.from(first, end), a.from(end, end));
  }
}

void solve_lu(const Queue& queue, Shape shape, Op op, const Matrix& a, Pivots pivots, const Matrix& b) {
  const Matrix l = apply(op, unit_lower(a)), u = apply(op, upper(a));
  require(shape, a, "the matrix");
  require(shape, b, "the right side");
  if (is_empty(shape)) return;
  const bool is_plain = op == CUBLAS_OP_N;
  const RowSwaps swaps = {b,        static_cast<int>(shape.columns), 0, static_cast<int>(shape.rows), pivots,
                          !is_plain};
  if (is_plain) swap_rows(queue, swaps, shape.batches);
  solve(queue, shape, is_plain ? l : u, b);
  solve(queue, shape, is_plain ? u : l, b);
  if (!is_plain) swap_rows(queue, swaps, shape.batches);
}

void invert_lu(const Queue& queue, Shape shape, const Matrix& a, Pivots pivots, const Matrix& inverse,
               int* info) {
  require(shape, a, "the matrix");
  require(shape, inverse, "the output");
  find_zero_diagonal(queue, shape, a, info);
  run(queue, copy_of(arithmetic_for(a.format), shape, upper(unit_lower(a)), inverse));
  solve_lu(queue, shape, CUBLAS_OP_N, a, pivots, inverse);
}

void factor_cholesky(const Queue& queue, Shape shape, Uplo uplo, const Matrix& stored, int* info) {
  // If A is U^H U, then its transpose is L L^H, where L is the transpose of U.
  const Matrix a = is_lower(uplo) ? stored : stored.transposed();
  require(shape, a, "the matrix");
  clear_info(queue, info, shape.batches);
  const bool is_on_host = queue.workers() > 0;
  const int order = shape.rows, width = !is_on_host                        ? kPanelWidth
                                        : shape.batches >= queue.workers() ? order
                                                                           : 256;
  for (int first = 0; first < order; first += width) {
    const int end = std::min(first + width, order);
    const Panel panel = {a, order, first, end, static_cast<int*>(nullptr), info};
    if (is_on_host) {
      host::factor_cholesky(queue, panel, shape.batches);
    } else {
      launch(queue, "factor_cholesky", panel, shape.batches);
    }
    const Matrix below = a.from(end, first);
    solve(queue, {end - first, order - end, shape.batches}, lower(a.from(first, first)).conjugated(),
          below.transposed());
    subtract_product(queue, {order - end, order - end, shape.batches}, end - first, below,
                     apply(CUBLAS_OP_C, below), lower(a.from(end, end)));
  }
}

void solve_cholesky(const Queue& queue, Shape shape, Uplo uplo, const Matrix& a, const Matrix& b) {
  const Matrix l = is_lower(uplo) ? lower(a) : apply(CUBLAS_OP_C, upper(a));
  solve(queue, shape, l, b);
  solve(queue, shape, apply(CUBLAS_OP_C, l), b);
}

void factor_qr(const Queue& queue, Shape shape, const Matrix& a, const Matrix& tau) {
  require(shape, a, "the matrix");
  require(shape, tau, "the array of factors");
  if (is_empty(shape)) return;
  const Reflections work = {a, static_cast<int>(shape.rows), static_cast<int>(shape.columns), tau};
  if (queue.workers() > 0) return host::factor_qr(queue, work, shape.batches);
  launch(queue, "factor_qr", work, shape.batches);
}

void solve_least_squares(const Queue& queue, Shape shape, const Matrix& a, const Matrix& c, Size c_columns,
                         int* info) {
  require(shape, a, "the matrix");
  require({shape.rows, c_columns, shape.batches}, c, "the right side");
  const Reflections work = {a, static_cast<int>(shape.rows), static_cast<int>(shape.columns), {},
                            c, static_cast<int>(c_columns)};
  if (!is_empty(shape)) launch(queue, "factor_qr", work, shape.batches);
  find_zero_diagonal(queue, shape, a, info);
  solve(queue, {shape.columns, c_columns, shape.batches}, upper(a), c);
}

}  // namespace anywarp::lapack
