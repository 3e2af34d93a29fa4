#pragma once

#include "api/cudnn/pointwise.h"

// Convolutions, for both of cuDNN's APIs.
namespace anywarp::cudnn {

// What a descriptor says of a window, in its last `rank` dimensions.
struct Sliding {
  // Any array but the first may be empty.
  static Sliding of(std::span<const Size> strides, std::span<const Size> pads_before,
                    std::span<const Size> pads_after, std::span<const Size> dilations);

  // The window of that size over the input, and the output's shape.
  Window over(const Tensor& input, std::span<const Size> size) const;
  Tensor output_for(const Tensor& input, std::span<const Size> size, Size channels) const;

  int rank = 0;
  Window window;
};

// Its tensors have three spatial dimensions, and the filter's are [output][input of its group][space].
struct Convolution {
  // Rejects shapes that do not go together. The number of groups follows from them.
  Convolution(Direction direction, const Sliding& sliding, bool flips, const Tensor& x, const Tensor& w,
              const Tensor& y);

  const Tensor& output() const {
    return direction == Direction::Forward ? y : direction == Direction::BackwardData ? x : w;
  }

  Direction direction;
  int spatial_rank;
  Size groups;
  Window window;
  Tensor x, w, y;
};

void run(const Queue& queue, const Convolution& convolution, const Factors& factors);

// On the CPU device, the workers each give oneDNN a part. Returns false, and does nothing, if it cannot be
// used.
bool try_on_host(const Queue& queue, const Convolution& convolution, const Factors& factors);

}  // namespace anywarp::cudnn
