#include <algorithm>
#include <array>
#include <complex>
#include <cstring>
#include <limits>
#include <vector>

#include "fortran/contract.h"
#include "fortran/runtime/runtime.h"

extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                                cudaStream_t stream);
extern "C" cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                                  void* stream);

namespace anywarp::fortran {
namespace {

thread_local cudaStream_t launch_stream = nullptr;
thread_local cudaError_t launch_status = cudaSuccess;

void configure(dim3 grid, dim3 block, size_t shared_bytes, const cudaStream_t* stream) {
  send_descriptors();
  launch_stream = stream != nullptr ? *stream : default_stream;
  __cudaPushCallConfiguration(grid, block, shared_bytes, launch_stream);
}

int processors() {
  int device = 0, count = 1;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device);
  return count;
}

template <typename T>
T identity_of(Reduction reduction) {
  if constexpr (std::is_arithmetic_v<T>) {
    using Limits = std::numeric_limits<T>;
    if (reduction == Reduction::Max) return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    if (reduction == Reduction::Min) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  }
  return T(reduction == Reduction::Multiply ? 1 : reduction == Reduction::And ? -1 : 0);
}

template <typename T>
T combine(Reduction reduction, T a, T b) {
  if constexpr (std::is_arithmetic_v<T>) {
    if (reduction == Reduction::Max || reduction == Reduction::Min)
      return reduction == Reduction::Max ? std::max(a, b) : std::min(a, b);
  }
  if constexpr (std::is_integral_v<T>) {
    const uint64_t x = a, y = b;  // NOLINT(bugprone-signed-char-misuse): it is a number, and may wrap
    return reduction == Reduction::Add        ? x + y
           : reduction == Reduction::Multiply ? x * y
           : reduction == Reduction::And      ? x & y
           : reduction == Reduction::Or       ? x | y
                                              : x ^ y;
  } else {
    return reduction == Reduction::Add ? a + b : a * b;
  }
}

void with_type(Number number, int bytes, const auto& action) {
  const auto try_each = [&]<typename... Types>(Number kind, Types... zeros) {
    ((kind == number && sizeof zeros == static_cast<size_t>(bytes) ? action(zeros) : void()), ...);
  };
  try_each(Number::Integer, int8_t(), int16_t(), int32_t(), int64_t());
  try_each(Number::Real, 0.0F, 0.0);
  try_each(Number::Complex, std::complex<float>(), std::complex<double>());
}

}  // namespace

extern "C" {

void _anywarp_configure(int grid_x, int grid_y, int grid_z, int block_x, int block_y, int block_z,
                        int shared_bytes, const cudaStream_t* stream) {
  configure(dim3(grid_x, grid_y, grid_z), dim3(block_x, block_y, block_z), shared_bytes, stream);
}

// A launch that fails leaves its error for cudaGetLastError, as in C++.
void _anywarp_launch(const void* kernel, void** arguments, int is_cooperative) {
  dim3 grid, block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  if (__cudaPopCallConfiguration(&grid, &block, &shared_bytes, &stream) != cudaSuccess) return;
  if (static_cast<int>(grid.x) == kChosenFreely) {
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block.x * block.y * block.z, shared_bytes);
    grid.x = blocks * processors() / std::max(grid.y * grid.z, 1U);
  }
  launch_status = (is_cooperative != 0 ? cudaLaunchCooperativeKernel : cudaLaunchKernel)(
      kernel, grid, block, arguments, shared_bytes, stream);
}

void _anywarp_check_section(const Descriptor& array, const char* kernel) {
  if (array.dimensions[0].extent > 1 &&
      array.dimensions[0].stride != static_cast<ptrdiff_t>(array.element_bytes))
    stop({kernel}, "the launch", "an array section has gaps in its first dimension");
}

// Returns the number of threads.
int64_t _anywarp_configure_loops(int64_t trips_x, int grid_x, int block_x, int64_t trips_y, int grid_y,
                                 int block_y, int64_t trips_z, int grid_z, int block_z,
                                 const cudaStream_t* stream, Spread spread) {
  const std::array<int64_t, 3> trips = {trips_x, trips_y, trips_z};
  std::array<int64_t, 3> grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
  if (block[0] <= 0) block[0] = block[1] > 1 || block[2] > 1 || trips[0] <= 32 ? 32 : 128;
  int64_t spare_blocks = spread == Spread::Reducing ? 4 * processors() : INT64_MAX, threads = 1;
  for (int axis = 2; axis >= 0; --axis) {
    if (block[axis] <= 0) block[axis] = axis == 1 ? std::max<int64_t>(128 / block[0], 1) : 1;
    const int64_t most =
        std::min(spare_blocks, axis == 0 ? std::min<int64_t>(UINT32_MAX / block[0], INT32_MAX) : 65535);
    if (grid[axis] <= 0)
      grid[axis] = std::clamp<int64_t>((trips[axis] + block[axis] - 1) / block[axis], 1, most);
    spare_blocks = std::max<int64_t>(spare_blocks / grid[axis], 1);
    threads *= grid[axis] * block[axis];
  }
  if (spread == Spread::Plane) grid[2] = std::max<int64_t>(trips[1] - 1, 0) / (grid[1] * block[1]) + 1;
  if (block[0] * block[1] * block[2] > 1024 || block[2] > 64 || std::max(grid[1], grid[2]) > 65535 ||
      grid[0] * block[0] > UINT32_MAX)
    stop({}, "a kernel loop", "its grid or its block is too large");
  configure(dim3(grid[0], grid[1], grid[2]), dim3(block[0], block[1], block[2]), 0, stream);
  return threads;
}

void* _anywarp_start_reduction(void* identity, Reduction reduction, Number number, int bytes,
                               int64_t threads) {
  with_type(number, bytes, [&]<typename T>(T) { *static_cast<T*>(identity) = identity_of<T>(reduction); });
  void* results = nullptr;
  require(cudaMallocAsync(&results, threads * bytes, launch_stream), {}, "a reduction");
  return results;
}

// In pairs, which loses less precision. The variable may be on the device.
void _anywarp_finish_reduction(void* variable, void* results, Reduction reduction, Number number, int bytes,
                               int64_t threads) {
  const auto copy = [](void* to, const void* from, size_t size) {
    require(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, launch_stream), {}, "a reduction");
    require(cudaStreamSynchronize(launch_stream), {}, "a reduction");
  };
  require(launch_status, {}, "a reduction");
  with_type(number, bytes, [&]<typename T>(T total) {
    std::vector<T> values(threads);
    copy(values.data(), results, threads * sizeof(T));
    copy(&total, variable, sizeof total);
    for (int64_t step = 1; step < threads; step *= 2) {
      for (int64_t index = 0; index + step < threads; index += 2 * step)
        values[index] = combine(reduction, values[index], values[index + step]);
    }
    total = combine(reduction, total, values[0]);
    copy(variable, &total, sizeof total);
  });
  cudaFreeAsync(results, launch_stream);
}
}

}  // namespace anywarp::fortran
