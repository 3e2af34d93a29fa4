#include "api/blas/queue.h"

#include "api/blas/formats.h"

namespace anywarp {
std::string_view blas_kernels_ptx();
}

namespace anywarp::blas {

Grid::Grid(Shape shape, int64_t tile_rows, int64_t tile_columns) {
  const int64_t down = std::max<int64_t>(divide_up(shape.rows, tile_rows), 1);
  const int64_t across = divide_up(shape.columns, tile_columns);
  if (down > INT32_MAX / across / shape.batches) {
    reject(CUDA_ERROR_NOT_SUPPORTED, "{} matrices of {} x {} are too much for one call", shape.batches,
           shape.rows, shape.columns);
  }
  tiling = {shape.rows,
            shape.columns,
            tile_rows,
            tile_columns,
            static_cast<uint32_t>(down),
            static_cast<uint32_t>(across)};
  tiles = down * across * shape.batches;
}

void Queue::launch(const Kernel& kernel, const Grid& grid, const void* operation) const {
  static auto& kernels = *new library::Kernels(blas_kernels_ptx());
  const std::string name = fmt::format("blas_{}_{}_{}", kernel.function, kernel.is_fast ? "fast" : "general",
                                       letter_for(kernel.arithmetic));
  const void* const arguments[] = {operation, &grid.tiling};
  launch_with(kernels, name, {grid.tiles, kernel.threads_down, kernel.threads_across}, arguments);
}

}  // namespace anywarp::blas
