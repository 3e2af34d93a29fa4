#pragma once

#include <climits>
#include <optional>
#include <tuple>

#include "api/blas/host/openblas.h"
#include "api/blas/operations.h"
#include "api/blas/storage.h"

// Blocks of matrices as OpenBLAS takes them.
namespace anywarp::blas::host {

template <typename T>
struct Operand {
  T* data;
  int leading;
  bool is_transposed = false;
  bool is_conjugated = false;

  Operand transposed() const { return {data, leading, !is_transposed, is_conjugated}; }

  CBLAS_TRANSPOSE operation() const {
    if (kIsComplex<T> && is_conjugated) return is_transposed ? CblasConjTrans : CblasConjNoTrans;
    return is_transposed ? CblasTrans : CblasNoTrans;
  }
};

// A description without a band that holds for all of the block, if there is one.
inline std::optional<Matrix> bandless_part(const Matrix& matrix, Block block) {
  if (!matrix.is_banded) return matrix;
  const bool meets_diagonal = block.top < block.right && block.left < block.bottom;
  if (meets_diagonal && (matrix.has_unit_diagonal || matrix.mirror != Mirror::None)) return std::nullopt;
  const auto stores_all = [&](Block part) {
    return matrix.stores(part.bottom - 1, part.left) && matrix.stores(part.top, part.right - 1);
  };
  if (stores_all(block)) return matrix.without_band();
  if (matrix.mirror == Mirror::None || !stores_all(block.transposed())) return std::nullopt;
  const Matrix across = matrix.without_band().transposed();
  return matrix.mirror == Mirror::Hermitian ? across.conjugated() : across;
}

// The block where it lies, if OpenBLAS can use it there.
template <typename T>
std::optional<Operand<T>> in_place(const Matrix& whole, Block block) {
  const std::optional<Matrix> matrix = bandless_part(whole, block);
  if (!matrix || matrix->format != kFormatOf<T>) return std::nullopt;
  const std::optional<ColumnMajor> layout = as_column_major(*matrix, block.rows(), block.columns());
  if (!layout) return std::nullopt;
  return Operand<T>{static_cast<T*>(matrix->data) + matrix->index_of(block.top, block.left), layout->leading,
                    layout->is_transposed, matrix->is_conjugated};
}

// The routine for T.
template <typename T>
auto choose(auto s, auto d, auto c, auto z) {
  return std::get<(kIsComplex<T> ? 2 : 0) + (sizeof(Real<T>) == 8 ? 1 : 0)>(std::tuple(s, d, c, z));
}
#define ANYWARP_OPENBLAS(T, name)                                               \
  choose<T>(anywarpOpenBlas_v1.cblas_s##name, anywarpOpenBlas_v1.cblas_d##name, \
            anywarpOpenBlas_v1.cblas_c##name, anywarpOpenBlas_v1.cblas_z##name)

// CBLAS takes a complex factor by its address.
template <typename T>
auto as_factor(const T& value) {
  if constexpr (kIsComplex<T>) {
    return &value;
  } else {
    return value;
  }
}

}  // namespace anywarp::blas::host
