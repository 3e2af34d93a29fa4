#pragma once

#include <climits>
#include <optional>

#include "api/blas/matrix.h"

namespace anywarp::blas {

// How another BLAS library is told where a matrix's elements are.
struct ColumnMajor {
  int leading;
  bool is_transposed;
};

// For a part of the matrix with that many rows and columns. Empty if it has no such form.
inline std::optional<ColumnMajor> as_column_major(const Matrix& matrix, int64_t rows, int64_t columns) {
  if (!matrix.is_plain() || rows > INT_MAX || columns > INT_MAX) return std::nullopt;
  for (const bool is_transposed : {false, true}) {
    const Matrix stored = is_transposed ? matrix.transposed() : matrix;
    if (is_transposed) std::swap(rows, columns);
    const int64_t leading = columns == 1 ? rows : stored.column_step;
    if ((stored.row_step == 1 || rows == 1) && leading >= rows && leading <= INT_MAX)
      return ColumnMajor{static_cast<int>(leading), is_transposed};
  }
  return std::nullopt;
}

}  // namespace anywarp::blas
