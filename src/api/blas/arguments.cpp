#include "api/blas/arguments.h"

namespace anywarp::blas {
namespace {

Matrix start_of(Array array) {
  return {
      .data = array.data, .batch_step = array.batch_step, .format = array.format, .is_list = array.is_list};
}

}  // namespace

Array Array::operator+(Size index) const {
  Array result = *this;
  if (data != nullptr)
    result.data = static_cast<std::byte*>(data) + index * (is_list ? sizeof(void*) : bytes_of(format));
  return result;
}

Array Array::in_steps_of(Size elements) const {
  Array result = *this;
  result.batch_step = elements;
  return result;
}

void check_sizes(std::initializer_list<std::pair<const char*, Size>> sizes) {
  for (const auto& [name, size] : sizes) {
    if (size < 0) reject(CUDA_ERROR_INVALID_VALUE, "{} is {}, and may not be negative", name, size);
    if (size > kMostElements)
      reject(CUDA_ERROR_NOT_SUPPORTED, "{} is {}, which no memory can hold", name, size);
  }
}

bool is_lower(Uplo uplo) { return !is_second_choice(uplo, "fill mode"); }
bool is_left(cublasSideMode_t side) { return !is_second_choice(side, "side"); }

Matrix vector(Array x, Size count, Size increment, const char* name) {
  if (increment == 0 && name != nullptr) reject(CUDA_ERROR_INVALID_VALUE, "{} is 0", name);
  Matrix result = start_of(x);
  result.row_step = increment;
  if (increment < 0 && count > 0) result.offset = (1 - count) * increment;
  return result;
}

Matrix general(Array a, Size rows, Size leading, const char* name) {
  if (leading < std::max<Size>(rows, 1))
    reject(CUDA_ERROR_INVALID_VALUE, "{} is {}, and must be at least {}", name, leading,
           std::max<Size>(rows, 1));
  Matrix result = start_of(a);
  result.column_step = leading;
  return result;
}

// Each column is stored one place higher than the one before, which puts the diagonals in rows.
Matrix banded(Array a, Size below, Size above, Size leading) {
  check_sizes({{"the number of diagonals", below}, {"the number of diagonals", above}});
  Matrix result = general(a, below + above + 1, leading, "lda");
  result.offset = above;
  result.column_step = leading - 1;
  result.below = below;
  result.above = above;
  result.is_banded = true;
  return result;
}

Matrix packed(Array a, Size order, Uplo uplo) {
  Matrix result = start_of(a);
  result.column_step = is_lower(uplo) ? order - 1 : 1;
  result.column_growth = is_lower(uplo) ? -1 : 1;
  return result;
}

Matrix triangle(Matrix matrix, Uplo uplo, Mirror mirror) {
  (is_lower(uplo) ? matrix.above : matrix.below) = 0;
  matrix.is_banded = true;
  matrix.mirror = mirror == Mirror::Hermitian && !is_complex(matrix.format) ? Mirror::Symmetric : mirror;
  return matrix;
}

Matrix with_diagonal(Matrix matrix, cublasDiagType_t diag) {
  matrix.has_unit_diagonal = is_second_choice(diag, "kind of diagonal");
  return matrix;
}

Matrix operand(Array a, Op op, Size rows, Size columns, Size leading, const char* name) {
  return apply(op, general(a, op == CUBLAS_OP_N ? rows : columns, leading, name));
}

}  // namespace anywarp::blas
