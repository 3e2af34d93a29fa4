#pragma once

#include "api/cudnn/tensor.h"

// Work on the elements of tensors of any layout and type, and the packed copies that other kernels need.
namespace anywarp::cudnn {

// result = alpha * value + beta * result
struct Factors {
  bool is_plain() const { return alpha.is(1) && beta.is(0); }

  Scalar alpha = Scalar::of(1), beta = {};
};

// An input is repeated along a dimension in which its size is 1.
void run(const Queue& queue, Pointwise work, const Factors& factors, const Tensor& output,
         std::initializer_list<Tensor> inputs);
// An input whose factor is zero is not read.
void blend(const Queue& queue, const Tensor& input, const Tensor& output, const Factors& factors = {});
void clear(const Queue& queue, const Tensor& output);

// A tensor's numbers, packed in the type that it is computed in. They are a copy unless it is so already.
class Packed {
 public:
  // To read.
  Packed(const Queue& queue, const Tensor& input, bool has_channels_last = false);
  // To write. The result arrives with finish().
  Packed(const Queue& queue, const Tensor& output, const Factors& factors, bool has_channels_last = false);

  void finish() const;

  Tensor tensor;

 private:
  void place(bool can_be_in_place, bool has_channels_last);

  const Queue& queue_;
  Tensor original_;
  Factors factors_;
  std::optional<library::Scratch> copy_;
};

}  // namespace anywarp::cudnn
