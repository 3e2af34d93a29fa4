#include "api/cudnn/tensor.h"

#include <fmt/format.h>

namespace anywarp {
std::string_view cudnn_kernels_ptx();
}

namespace anywarp::cudnn {

std::string shape_of(const Tensor& tensor) { return fmt::format("[{}]", fmt::join(tensor.shape(), ", ")); }

void check_same_shape(const Tensor& one, const Tensor& other) {
  if (!std::ranges::equal(one.shape(), other.shape()))
    reject(CUDA_ERROR_INVALID_VALUE, "the shapes {} and {} differ", shape_of(one), shape_of(other));
  check_types(one, other);
}

void check_stretches(const Tensor& input, const Tensor& output) {
  if (!std::ranges::equal(input.shape(), output.shape(),
                          [](Size own, Size wanted) { return own == wanted || own == 1; }))
    reject(CUDA_ERROR_INVALID_VALUE, "the shape {} does not stretch to {}", shape_of(input),
           shape_of(output));
}

void check_types(const Tensor& one, const Tensor& other) {
  if (one.compute() != other.compute())
    reject(CUDA_ERROR_INVALID_VALUE, "the types {} and {} do not go together", blas::name_of(one.format),
           blas::name_of(other.format));
}

uint32_t narrow(Size count) {
  if (count > INT32_MAX) reject(CUDA_ERROR_NOT_SUPPORTED, "{} elements are too many for one call", count);
  return count;
}

library::Kernels& kernels() {
  static auto& all = *new library::Kernels(cudnn_kernels_ptx());
  return all;
}

Tensor Tensor::packed(Type format, std::span<const Size> sizes, bool has_channels_last) {
  Tensor tensor = {nullptr, format, static_cast<int>(sizes.size())};
  std::ranges::copy(sizes, tensor.sizes.begin());
  Size step = 1;
  const auto place = [&](int d) { tensor.steps[d] = std::exchange(step, step * sizes[d]); };
  if (has_channels_last) place(1);
  for (int d = tensor.rank - 1; d >= 0; --d) {
    if (d != 1 || !has_channels_last) place(d);
  }
  return tensor;
}

Size Tensor::count(int first) const {
  Size product = 1;
  for (int d = first; d < rank; ++d) product *= sizes[d];
  return product;
}

size_t Tensor::bytes() const {
  Size last = 0;
  for (int d = 0; d < rank; ++d) last += (sizes[d] - 1) * steps[d];
  return count() == 0 ? 0 : (last + 1) * blas::bytes_of(format);
}

bool Tensor::has_steps_of(const Tensor& other) const {
  for (int d = 0; d < rank; ++d) {
    if (sizes[d] > 1 && steps[d] != other.steps[d]) return false;
  }
  return true;
}

Tensor Tensor::at(const void* address) const {
  Tensor result = *this;
  result.data = const_cast<void*>(address);
  return result;
}

Tensor Tensor::slice(int dimension, Size first, Size count) const {
  Tensor result = at(static_cast<std::byte*>(data) +
                     first * steps[dimension] * static_cast<Size>(blas::bytes_of(format)));
  result.sizes[dimension] = std::min(count, sizes[dimension] - first);
  return result;
}

Tensor Tensor::with_channels_first() const {
  Tensor result = *this;
  std::swap(result.sizes[0], result.sizes[1]);
  std::swap(result.steps[0], result.steps[1]);
  return result;
}

Tensor Tensor::with_three_spatial() const {
  Tensor result = *this;
  result.rank = 5;
  for (int d = 2; d < 5; ++d) {
    const int own = d - 5 + rank;
    result.sizes[d] = own >= 2 ? sizes[own] : 1;
    result.steps[d] = own >= 2 ? steps[own] : 1;
  }
  return result;
}

Tensor Tensor::flipped() const {
  Tensor result = *this;
  for (int d = 2; d < rank; ++d) {
    result.data = result.slice(d, sizes[d] - 1, 1).data;
    result.steps[d] = -steps[d];
  }
  return result;
}

}  // namespace anywarp::cudnn
