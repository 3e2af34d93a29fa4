#pragma once

#include <cufft.h>

#include <array>
#include <complex>
#include <numbers>
#include <vector>

#include "api/cufft/axis.h"
#include "api/library/queue.h"

namespace anywarp::cufft {

using Sizes = std::array<int64_t, kDimensions>;

// What a plan computes.
struct Transform {
  Kind kind;
  cudaDataType real_format;
  Sizes sizes;  // 1 for a dimension that the signal lacks
  // In bytes. The real side of the basic layout is padded when a transform is in place.
  Sizes input_steps, output_steps, real_steps_in_place;

  bool is_double() const { return real_format == CUDA_R_64F; }
  int64_t real_bytes() const { return is_double() ? 8 : real_format == CUDA_R_32F ? 4 : 2; }
  // Of the complex side.
  Sizes stored_sizes() const {
    return {sizes[0], sizes[1], sizes[2], kind == Kind::Complex ? sizes[3] : sizes[3] / 2 + 1};
  }
};

inline int64_t product_of(const Sizes& sizes) { return sizes[0] * sizes[1] * sizes[2] * sizes[3]; }

inline Sizes packed_steps(const Sizes& sizes, int64_t element) {
  return {sizes[1] * sizes[2] * sizes[3] * element, sizes[2] * sizes[3] * element, sizes[3] * element,
          element};
}

inline Array array_at(void* data, const Sizes& steps) {
  return {static_cast<std::byte*>(data), {steps[0], steps[1], steps[2], steps[3]}};
}

// Clockwise.
inline std::complex<double> root_of_unity(uint64_t power, uint64_t order) {
  return std::complex<double>(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * power / order));
}

// One way to run a transform. It is made once for a plan.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual size_t work_bytes() const = 0;
  // Makes its tables. Nothing before this touches the device.
  virtual void prepare(const library::Queue& queue) = 0;
  virtual void run(const library::Queue& queue, const std::vector<AxisPass>& passes,
                   std::byte* work) const = 0;
};

// For the CPU device, in single or double precision.
std::unique_ptr<Engine> make_host_engine(const Transform& transform);
std::unique_ptr<Engine> make_kernel_engine(const Transform& transform);

// Transforms on the calling thread.
void transform_on_host(const AxisPass& pass);

}  // namespace anywarp::cufft
