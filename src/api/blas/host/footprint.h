#pragma once

#include <array>
#include <span>

#include "api/blas/formats.h"
#include "api/blas/operations.h"
#include "contract/operand.h"

namespace anywarp::blas::host {

// The matrices of one call, for `anywarp check`. Those that are not plain rectangles are left out.
class Footprint {
 public:
  void reads(const char* role, const Matrix& matrix, Shape shape) { add(role, false, matrix, shape); }
  void writes(const char* role, const Matrix& matrix, Shape shape) { add(role, true, matrix, shape); }

  std::span<const Operand> operands() const { return {operands_.data(), count_}; }

 private:
  void add(const char* role, bool is_written, Matrix matrix, Shape shape) {
    if (matrix.data == nullptr || !matrix.is_plain() || matrix.is_list || shape.rows <= 0 ||
        shape.columns <= 0)
      return;
    if (shape.rows > 1 && matrix.row_step != 1) {
      matrix = matrix.transposed();
      std::swap(shape.rows, shape.columns);
    }
    if ((shape.rows > 1 && matrix.row_step != 1) || matrix.column_step < 0) return;
    const auto size = static_cast<int64_t>(bytes_of(matrix.format));
    operands_.at(count_++) = {.role = role,
                              .is_written = is_written,
                              .start = reinterpret_cast<uint64_t>(matrix.data) + matrix.offset * size,
                              .width = static_cast<size_t>(shape.rows * size),
                              .height = static_cast<size_t>(shape.columns),
                              .pitch = static_cast<size_t>(matrix.column_step * size),
                              .batches = static_cast<size_t>(matrix.batch_step == 0 ? 1 : shape.batches),
                              .batch_pitch = matrix.batch_step * size};
  }

  std::array<Operand, 4> operands_;
  size_t count_ = 0;
};

}  // namespace anywarp::blas::host
