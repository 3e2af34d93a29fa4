#pragma once

#include <string_view>

#include "api/blas/operations.h"
#include "api/library/queue.h"

namespace anywarp::blas {

using api::reject;
using library::check;
using library::divide_up;
using library::open_device;

// A tiling, with the number of its tiles in the whole batch.
struct Grid {
  Grid(Shape shape, int64_t tile_rows, int64_t tile_columns);

  Tiling tiling;
  uint32_t tiles;
};

struct Kernel {
  std::string_view function;
  Arithmetic arithmetic;
  bool is_fast = false;
  unsigned threads_down = 256, threads_across = 1;
};

class Queue : public library::Queue {
 public:
  using library::Queue::launch;
  using library::Queue::Queue;

  void launch(const Kernel& kernel, const Grid& grid, const void* operation) const;

  // Has the workers call Run(operation, tiling, index) for each tile.
  template <auto Run, typename Operation>
  void submit(const Grid& grid, const Operation& operation, std::span<const Operand> operands) const {
    const auto task = [operation, tiling = grid.tiling](uint64_t index) { Run(operation, tiling, index); };
    run_tasks(grid.tiles, task, operands);
  }
};

}  // namespace anywarp::blas
