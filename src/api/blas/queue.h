#pragma once

#include <cuda.h>

#include <string_view>

#include "api/blas/operations.h"
#include "api/common/entry.h"

namespace anywarp::blas {

using api::reject;

// Ends the call with the driver's error, whose message the driver has printed.
inline void check(CUresult result) {
  if (result != CUDA_SUCCESS) throw api::Failure(result, "");
}

// Makes sure that the thread has a current context, and returns its id.
inline unsigned long long open_device() {
  unsigned long long id = 0;
  check(api::driver_extension().use_runtime_context(&id));
  return id;
}

constexpr int64_t divide_up(int64_t count, int64_t size) { return (count + size - 1) / size; }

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

// Where one call sends its work: a stream of the current context.
class Queue {
 public:
  explicit Queue(CUstream stream);

  CUstream stream() const { return stream_; }
  // 0 unless the device is the host.
  unsigned workers() const { return workers_; }

  void launch(const Kernel& kernel, const Grid& grid, const void* operation) const;

  // Has the workers call Run(operation, tiling, index) for each tile.
  template <auto Run, typename Operation>
  void submit(const Grid& grid, const Operation& operation, std::span<const Operand> operands) const {
    struct Arguments {
      Operation operation;
      Tiling tiling;
    };
    const Arguments arguments = {operation, grid.tiling};
    const auto run = [](const void* bytes, uint64_t index) {
      const auto& copy = *static_cast<const Arguments*>(bytes);
      Run(copy.operation, copy.tiling, static_cast<uint32_t>(index));
    };
    const api::HostTasks tasks = {grid.tiles, run, &arguments, sizeof arguments};
    check(api::driver_extension().submit_tasks_on(stream_, &tasks, operands));
  }

 private:
  CUstream stream_;
  unsigned long long context_id_;
  unsigned workers_ = 0;
};

}  // namespace anywarp::blas
