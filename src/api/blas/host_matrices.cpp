#include "api/blas/host_matrices.h"

namespace anywarp::blas {

Matrix HostMatrices::map(const char* role, Access access, Matrix matrix, Shape shape) {
  const auto [rows, columns, batches] = shape;
  if (rows == 0 || columns == 0 || batches == 0) return matrix;
  if (matrix.row_step != 1)
    return map(role, access, matrix.transposed(), {columns, rows, batches}).transposed();
  check_sizes({{"a stride", matrix.batch_step}});
  const Size element = bytes_of(matrix.format);
  Size width = rows, height = columns * batches, pitch = matrix.column_step;
  if (columns == 1 && matrix.batch_step >= rows) {
    pitch = matrix.batch_step;
  } else if (batches > 1 && matrix.batch_step != columns * pitch) {
    width = (batches - 1) * matrix.batch_step + (columns - 1) * pitch + rows;
    height = 1;
    access = access == Access::Read || access == Access::ReadPart ? Access::ReadPart : Access::UpdatePart;
  }
  matrix.data =
      map(role, access, static_cast<std::byte*>(matrix.data), width * element, height, pitch * element);
  return matrix;
}

Scalar HostMatrices::map(const char* role, Scalar scalar) {
  if (scalar.address != nullptr)
    scalar.address =
        map(role, Access::Read, static_cast<const std::byte*>(scalar.address), bytes_of(scalar.format));
  return scalar;
}

}  // namespace anywarp::blas
