#include "api/blas/run.h"

#include <algorithm>

#include "api/blas/find_rotation.h"
#include "api/blas/formats.h"
#include "api/blas/host/host.h"
#include "api/blas/rocblas.h"

namespace anywarp::blas {
namespace {

constexpr int64_t kVectorTile = 8192;

bool is_empty(Shape shape) { return shape.rows <= 0 || shape.columns <= 0 || shape.batches <= 0; }

void require(const Matrix& matrix, const char* role) {
  if (matrix.data == nullptr && !matrix.is_ones) reject(CUDA_ERROR_INVALID_VALUE, "the {} is null", role);
}

bool is_dense(const Matrix& matrix, Arithmetic arithmetic) {
  return matrix.data == nullptr ||
         (matrix.is_plain() && matrix.row_step == 1 && matrix.format == format_of(arithmetic));
}

// Columns are what the kernels and OpenBLAS run along.
bool is_better_transposed(const Product& product) {
  const bool depends_on_rows =
      product.activation != Activation::None || product.bias.data != nullptr || product.alpha.row_step != 0;
  if (depends_on_rows || product.shape.columns == 1) return false;
  return product.shape.rows == 1 || (product.d.row_step != 1 && product.d.column_step == 1);
}

// Halves the triangle until its parts are small, which leaves most of the work to products.
void run_in_parts(const Queue& queue, const Triangular& whole) {
  constexpr int64_t kSmall = 32;
  const auto [rows, columns, batches] = whole.shape;
  if (queue.workers() > 0 && host::try_to_run(queue, whole)) return;
  if (rows <= kSmall || whole.a.below + whole.a.above <= kSmall) {
    queue.launch({"substitute", whole.arithmetic, false, 64}, Grid(whole.shape, rows, 64), &whole);
    return;
  }
  const auto part = [&](int64_t start, int64_t count) {
    return Triangular{whole.arithmetic,
                      whole.solves,
                      {count, columns, batches},
                      whole.a.from(start, start),
                      whole.b.from(start, 0)};
  };
  const int64_t half = divide_up(rows / 2, kSmall) * kSmall;
  const bool is_lower = whole.a.above == 0;
  const Triangular upper = part(0, half), lower = part(half, rows - half);
  const Triangular &source = is_lower ? upper : lower, &dependent = is_lower ? lower : upper;
  run_in_parts(queue, whole.solves ? source : dependent);
  run(queue, Product{whole.arithmetic, dependent.shape, source.shape.rows, Scalar::of(whole.solves ? -1 : 1),
                     Scalar::of(1), is_lower ? whole.a.from(half, 0) : whole.a.from(0, half), source.b,
                     dependent.b, dependent.b});
  run_in_parts(queue, whole.solves ? dependent : source);
}

}  // namespace

bool is_second_choice(int value, const char* type) {
  if (value != 0 && value != 1) reject(CUDA_ERROR_INVALID_VALUE, "{} is not a valid {}", value, type);
  return value == 1;
}

Matrix apply(int op, const Matrix& matrix) {
  if (op == CUBLAS_OP_C) return matrix.transposed().conjugated();
  return is_second_choice(op, "operation") ? matrix.transposed() : matrix;
}

void check_in_place(const Matrix& input, const Matrix& output) {
  if (input.data != output.data || input.data == nullptr) return;
  if (input.row_step != output.row_step || input.column_step != output.column_step ||
      input.format != output.format)
    reject(CUDA_ERROR_INVALID_VALUE,
           "an input that is also the output must be laid out like it, and not transposed");
}

void run(const Queue& queue, Product product) {
  if (is_empty(product.shape)) return;
  require(product.d, "output");
  if (!product.beta.is(0)) require(product.c, "matrix to add");
  if (product.depth > 0 && !product.alpha.is(0)) {
    require(product.a, "first factor");
    require(product.b, "second factor");
  }
  if (is_better_transposed(product)) {
    std::swap(product.shape.rows, product.shape.columns);
    std::swap(product.a, product.b);
    for (Matrix* matrix : {&product.a, &product.b, &product.c, &product.d}) *matrix = matrix->transposed();
  }
  if (queue.workers() > 0) return host::run(queue, product);

  const bool is_plain = product.a.is_plain() && product.b.is_plain();
  if (product.shape.columns <= 4) {
    const Grid grid(product.shape, product.a.row_step == 1 ? 32 : 8, 1);
    queue.launch({"multiply_columns", product.arithmetic, is_plain}, grid, &product);
  } else if (!rocblas::try_to_run(queue, product)) {
    queue.launch({"multiply_tiles", product.arithmetic, is_plain}, Grid(product.shape, 64, 64), &product);
  }
}

void run(const Queue& queue, const Combination& combination) {
  const auto& [arithmetic, kind, shape, alpha, beta, a, b, d] = combination;
  if (is_empty(shape)) return;
  require(d, "output");
  const auto check_input = [&](const Matrix& input) {
    require(input, "input");
    if (shape.columns > 1 && shape.rows > 1) check_in_place(input, d);
  };
  if (kind != Combination::Sum || !alpha.is(0)) check_input(a);
  if (kind == Combination::Multiply || !beta.is(0)) check_input(b);
  const bool is_fast = is_dense(a, arithmetic) && is_dense(b, arithmetic) && is_dense(d, arithmetic);
  if (shape.columns == 1) {
    queue.launch({"combine", arithmetic, is_fast}, Grid(shape, kVectorTile, 1), &combination);
  } else {
    queue.launch({"combine", arithmetic, is_fast, 32, 8}, Grid(shape, 64, 64), &combination);
  }
}

void run(const Queue& queue, const Rotation& rotation) {
  if (rotation.count <= 0) return;
  require(rotation.x, "vector x");
  require(rotation.y, "vector y");
  const bool is_fast = is_dense(rotation.x, rotation.arithmetic) && is_dense(rotation.y, rotation.arithmetic);
  queue.launch({"rotate", rotation.arithmetic, is_fast}, Grid({rotation.count}, kVectorTile, 1), &rotation);
}

void run(const Queue& queue, const Triangular& triangular, const Scalar& alpha) {
  if (is_empty(triangular.shape)) return;
  require(triangular.b, "output");
  if (!alpha.is(0)) {
    require(triangular.a, "triangular matrix");
    run_in_parts(queue, triangular);
  }
  if (alpha.is(1)) return;
  // A product of no depth scales its matrix.
  run(queue,
      Product{triangular.arithmetic, triangular.shape, 0, {}, alpha, {}, {}, triangular.b, triangular.b});
}

void run(const Queue& queue, Reduction reduction, Side result, std::span<std::byte> workspace) {
  constexpr size_t kPartialBytes = sizeof(Reduction::Partial<double>);
  const Value wanted = reduction.result;
  api::required(static_cast<char*>(wanted.address));
  if (reduction.count > 0) require(reduction.x, "vector x");
  if (reduction.count > 0 && reduction.kind == Reduction::Dot) require(reduction.y, "vector y");
  if (result == Side::Host && queue.is_capturing())
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "a result for the host cannot be captured; use CUBLAS_POINTER_MODE_DEVICE");

  const int64_t tiles_per_block = divide_up(reduction.count + 1, kVectorTile * Reduction::kMostPartials);
  const Grid grid({reduction.count}, kVectorTile * std::max<int64_t>(tiles_per_block, 4), 1);
  const bool needs_room = grid.tiles > 1 || result == Side::Host;
  const library::Scratch room(queue, needs_room ? (grid.tiles + 1) * kPartialBytes : 0, workspace);
  reduction.partials = room.data();
  if (result == Side::Host) reduction.result.address = room.data() + grid.tiles * kPartialBytes;

  const Arithmetic arithmetic = reduction.arithmetic;
  const Kernel kernel = {"reduce", arithmetic,
                         is_dense(reduction.x, arithmetic) && is_dense(reduction.y, arithmetic)};
  queue.launch(kernel, grid, &reduction);
  if (grid.tiles > 1) {
    reduction.merges = true;
    queue.launch(kernel, Grid({grid.tiles}, grid.tiles, 1), &reduction);
  }
  if (result == Side::Host) queue.fetch(wanted.address, reduction.result.address, bytes_of(wanted.format));
}

void run(const Queue& queue, const RotationSearch& search, Side values) {
  for (const Value& value : std::span(search.values, search.is_modified ? 5 : 4))
    api::required(static_cast<char*>(value.address), "the pointer to one of the numbers");
  if (values == Side::Device) {
    queue.launch({"find_rotation", search.arithmetic, false, 1}, Grid({1}, 1, 1), &search);
  } else {
    with_type(search.arithmetic, [&]<typename T> { find_rotation<T>(search); });
  }
}

}  // namespace anywarp::blas
