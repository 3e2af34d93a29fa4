#pragma once

#include "api/blas/arguments.h"
#include "api/cudnn/operations.h"
#include "api/library/exports.h"

// Views of device memory, whose dimensions are samples, channels and then space.
namespace anywarp::cudnn {

using api::reject;
using api::required;
using blas::Queue;
using blas::Size;
using blas::Type;
using library::divide_up;

struct Tensor {
  static Tensor packed(Type format, std::span<const Size> sizes, bool has_channels_last = false);
  static Tensor packed(Type format, std::initializer_list<Size> sizes) {
    return packed(format, std::span(sizes));
  }

  std::span<const Size> shape() const { return {sizes.data(), static_cast<size_t>(rank)}; }
  // The product of the sizes from a dimension on.
  Size count(int first = 0) const;
  size_t bytes() const;
  // Of the numbers that it is computed in.
  Type compute() const { return format == CUDA_R_64F ? format : CUDA_R_32F; }
  bool has_steps_of(const Tensor& other) const;
  bool has_channels_last() const { return rank > 2 && sizes[1] > 1 && steps[1] == 1; }

  Tensor at(const void* address) const;
  Tensor slice(int dimension, Size first, Size count) const;
  Tensor with_channels_first() const;  // exchanges the first two dimensions
  Tensor with_three_spatial() const;   // adds dimensions of size 1 after the channels
  Tensor flipped() const;              // in space

  void* data = nullptr;
  Type format = CUDA_R_32F;
  int rank = 0;
  std::array<Size, kMostRank> sizes = {}, steps = {};
};

// Names it in a message.
std::string shape_of(const Tensor& tensor);
// Also rejects types that are not computed alike.
void check_same_shape(const Tensor& one, const Tensor& other);
// Whether each size of the input is the output's, or 1.
void check_stretches(const Tensor& input, const Tensor& output);
void check_types(const Tensor& one, const Tensor& other);
// Kernels count in 32 bits, so this rejects more.
uint32_t narrow(Size count);
library::Kernels& kernels();

// Memory for a tensor, for the work that is queued during its life.
class Temporary {
 public:
  Temporary(const Queue& queue, const Tensor& layout)
      : memory_(queue, layout.bytes()), tensor(layout.at(memory_.data())) {}

 private:
  library::Scratch memory_;

 public:
  const Tensor tensor;
};

template <typename... Arguments>
void launch(const Queue& queue, std::string_view function, Type compute, Size threads,
            const Arguments&... arguments) {
  queue.launch(kernels(), fmt::format("dnn_{}_{}", function, compute == CUDA_R_64F ? 'D' : 'S'),
               {divide_up(threads, 32 * kWarps), 32, kWarps}, arguments...);
}

}  // namespace anywarp::cudnn
