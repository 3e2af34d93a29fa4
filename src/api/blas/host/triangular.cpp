// The columns of b do not depend on each other, so each task takes some of them.

#include <algorithm>

#include "api/blas/formats.h"
#include "api/blas/host/footprint.h"
#include "api/blas/host/host.h"
#include "api/blas/host/operands.h"

namespace anywarp::blas::host {
namespace {

template <typename T>
void run_columns(const Triangular& triangular, const Tiling& tiling, uint32_t index) {
  const Block tile = tiling.tile(index);
  const int64_t batch = tiling.batch_of(index);
  const Operand<T> b = *in_place<T>(triangular.b.in_batch(batch), tile);
  Operand<T> a = *in_place<T>(triangular.a.in_batch(batch).without_band(), {0, tile.bottom, 0, tile.bottom});
  const bool is_stored_lower = (triangular.a.above == 0) != a.is_transposed;
  if (b.is_transposed) a = a.transposed();
  const Block stored = b.is_transposed ? tile.transposed() : tile;
  const T one = 1;
  (triangular.solves ? ANYWARP_OPENBLAS(T, trsm) : ANYWARP_OPENBLAS(T, trmm))(
      CblasColMajor, b.is_transposed ? CblasRight : CblasLeft, is_stored_lower ? CblasLower : CblasUpper,
      a.operation(), triangular.a.has_unit_diagonal ? CblasUnit : CblasNonUnit,
      static_cast<int>(stored.rows()), static_cast<int>(stored.columns()), as_factor(one), a.data, a.leading,
      b.data, b.leading);
}

}  // namespace

bool try_to_run(const Queue& queue, const Triangular& triangular) {
  const auto [rows, columns, batches] = triangular.shape;
  // Few columns are not worth OpenBLAS's copy of a large triangle, and would leave workers idle.
  if (triangular.a.below + triangular.a.above < rows - 1 || (columns < 16 && rows > 128)) return false;
  bool is_taken = false;
  with_type(triangular.arithmetic, [&]<typename T> {
    is_taken = in_place<T>(triangular.a.without_band(), {0, rows, 0, rows}) &&
               in_place<T>(triangular.b, {0, rows, 0, columns});
    if (!is_taken) return;
    const int64_t parts = divide_up(queue.workers(), batches);
    Footprint footprint;
    footprint.reads("the right side", triangular.b, triangular.shape);
    footprint.writes("the output", triangular.b, triangular.shape);
    queue.submit<run_columns<T>>(Grid(triangular.shape, rows, divide_up(columns, parts * 16) * 16),
                                 triangular, footprint.operands());
  });
  return is_taken;
}

}  // namespace anywarp::blas::host
