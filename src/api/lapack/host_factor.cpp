#include "api/lapack/host_factor.h"

#include "api/blas/host/footprint.h"
#include "api/lapack/routines.h"

namespace anywarp::lapack::host {
namespace {

using blas::host::Footprint;

// Nearly every pivot's row misses the cache, so a later column's is fetched meanwhile.
void swap_in_columns(const RowSwaps& swaps) {
  with_type(arithmetic_for(swaps.a.format), [&]<typename T> {
    const int64_t leading = swaps.a.column_step;
    const int count = swaps.end - swaps.first, step = swaps.goes_back ? -1 : 1;
    const Pivots pivots = swaps.pivots;
    for (int j = 0; j < swaps.columns; ++j) {
      T* column = static_cast<T*>(start_of(swaps.a)) + j * leading;
      for (int done = 0, i = swaps.goes_back ? swaps.end - 1 : swaps.first; done < count; ++done, i += step) {
        const int other = pivots.get(0, i);
        __builtin_prefetch(column + leading + other, 1, 2);
        if (done % 8 == 0) __builtin_prefetch(column + leading + i, 1, 2);
        std::swap(column[i], column[other]);
      }
    }
  });
}

// LU by panels, in which the next panel is factored while the other workers update the rest.
struct BlockedLu {
  int steps() const { return std::min(rows, columns); }
  int end_of(int first) const { return std::min(first + width, steps()); }

  void factor_panel(int first) const {
    const int end = end_of(first);
    int* found = pivots->data();
    const int failed =
        call(Routine::Getrf, a.format, rows - first, end - first, a.from(first, first), found + first);
    for (int i = first; i < end; ++i) found[i] += first;
    if (info != nullptr && (first == 0 || *info == 0)) *info = failed == 0 ? 0 : first + failed;
  }

  void swap_rows(int left, int right, int first, int end) const {
    swap_in_columns({a.from(0, left), right - left, first, end, pivots->data()});
  }

  // Applies the panel at `first` to columns [left, right).
  void update(int first, int left, int right) const {
    const int end = end_of(first);
    const Scalar one = Scalar::of(1);
    swap_rows(left, right, first, end);
    call(Routine::Trsm, a.format, 'L', 'L', 'N', 'U', end - first, right - left, one, a.from(first, first),
         a.from(first, left));
    call(Routine::Gemm, a.format, 'N', 'N', rows - end, right - left, end - first, Scalar::of(-1),
         a.from(end, first), a.from(first, left), one, a.from(end, left));
  }

  Matrix a;
  int rows, columns, width;
  int* info;
  std::shared_ptr<std::vector<int>> pivots;
};

void factor_in_panels(const Queue& queue, const BlockedLu& lu, Pivots pivots,
                      std::span<const Operand> operands) {
  queue.run_tasks(1, [lu](uint64_t) { lu.factor_panel(0); }, operands);
  for (int first = 0; first < lu.steps() && lu.end_of(first) < lu.columns; first += lu.width) {
    const int next = lu.end_of(first), rest = lu.end_of(next);
    // Tiles get narrower, so that the workers finish together.
    std::vector<int> edges = {next, rest};
    while (edges.back() < lu.columns) {
      const int share = divide_up(lu.columns - edges.back(), 2 * queue.workers() * 16) * 16;
      edges.push_back(std::min(edges.back() + std::max(share, std::max(48, lu.width)), lu.columns));
    }
    queue.run_tasks(edges.size() - 1, [lu, first, edges](uint64_t tile) {
      if (edges[tile] == edges[tile + 1]) return;
      lu.update(first, edges[tile], edges[tile + 1]);
      if (tile == 0) lu.factor_panel(edges[0]);
    });
  }
  queue.run_tasks(divide_up(lu.steps(), lu.width), [lu, pivots](uint64_t panel) {
    const int first = panel * lu.width, end = lu.end_of(first);
    lu.swap_rows(first, end, end, lu.steps());
    for (int i = first; i < end; ++i) pivots.set(0, i, (*lu.pivots)[i] - 1);
  });
}

}  // namespace

void swap_rows(const Queue& queue, const RowSwaps& swaps) {
  static constexpr int kColumnsEach = 128;
  queue.run_tasks(divide_up(swaps.columns, kColumnsEach), [swaps](uint64_t part) {
    for (int i = swaps.first; i < swaps.end; ++i) {
      if (const int row = swaps.pivots.get(0, i); row < 0 || row >= swaps.a.column_step)
        throw std::out_of_range(
            fmt::format("pivot {} is {}, which is not a row of the matrix", i + 1, row + 1));
    }
    RowSwaps own = swaps;
    own.a = swaps.a.from(0, part * kColumnsEach);
    own.columns = std::min<int>(kColumnsEach, swaps.columns - part * kColumnsEach);
    swap_in_columns(own);
  });
}

void factor_lu(const Queue& queue, Shape shape, const Matrix& a, Pivots pivots, int* info) {
  const int rows = shape.rows, columns = shape.columns, steps = std::min(rows, columns);
  Footprint footprint;
  footprint.reads("the matrix", a, shape);
  footprint.writes("the matrix", a, shape);
  std::vector operands(footprint.operands().begin(), footprint.operands().end());
  operands.push_back(
      library::contiguous("the pivots", true, pivots.data, shape.batches * steps * (pivots.is_wide ? 8 : 4)));
  if (info != nullptr)
    operands.push_back(library::contiguous("info", true, info, shape.batches * sizeof(int)));

  if (shape.batches == 1 && queue.workers() > 1 && steps >= 128) {
    const int width = steps < 400 ? 32 : steps < 1500 ? 64 : steps < 3000 ? 128 : 256;
    return factor_in_panels(queue, {a, rows, columns, width, info, std::make_shared<std::vector<int>>(steps)},
                            pivots, operands);
  }
  const auto task = [=](uint64_t batch) {
    std::vector<int> found(steps);
    const int failed = call(Routine::Getrf, a.format, rows, columns, a.in_batch(batch), found.data());
    for (int i = 0; i < steps; ++i) pivots.set(batch, i, found[i] - 1);
    if (info != nullptr) info[batch] = failed;
  };
  queue.run_tasks(shape.batches, task, operands);
}

void factor_cholesky(const Queue& queue, const Panel& panel, int64_t batches) {
  queue.run_tasks(batches, [panel](uint64_t batch) {
    const Matrix a = panel.a.in_batch(batch).from(panel.first, panel.first);
    const bool is_lower = a.row_step == 1;
    const int order = panel.end - panel.first;
    int failed = call(Routine::Potrf, a.format, is_lower ? 'L' : 'U', order, is_lower ? a : a.transposed());
    // OpenBLAS takes a NaN for a positive number.
    with_type(arithmetic_for(a.format), [&]<typename T> {
      for (int j = (failed == 0 ? order : failed) - 1; j >= 0; --j)
        failed = real_of(a.get<T>(j, j)) > 0 ? failed : j + 1;
    });
    if (failed != 0 && panel.info != nullptr && panel.info[batch] == 0)
      panel.info[batch] = panel.first + failed;
  });
}

void factor_qr(const Queue& queue, const Reflections& work, int64_t batches) {
  queue.run_tasks(batches, [work](uint64_t batch) {
    call(Routine::Geqrf, work.a.format, work.rows, work.columns, work.a.in_batch(batch),
         start_of(work.tau.in_batch(batch)), Work::Numbers);
  });
}

}  // namespace anywarp::lapack::host
