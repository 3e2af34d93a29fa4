#include "api/cudnn/convolution_api.h"

#include <chrono>

namespace anywarp::cudnn {
namespace {

Tensor output_of(const ConvolutionSettings& settings, const Tensor& x, const Tensor& w) {
  check_at_least(w.rank, 3, "the rank of the filter");
  const Tensor y = settings.sliding.output_for(x, w.shape().subspan(2), w.sizes[0]);
  settings.describe(Direction::Forward, x, w, y);
  return y;
}

}  // namespace

std::vector<Size> window_array(const int* values, int rank) {
  check_choice(rank, 1, kMostRank - 2, "rank of a window");
  return {&required(values, "an array"), values + rank};
}

void set_math_type(const Convolver& convolution, cudnnMathType_t type) {
  check_choice(type, CUDNN_DEFAULT_MATH, CUDNN_FMA_MATH, "type of math");
  convolution->math_type = type;
}

void set_groups(const Convolver& convolution, int groups) {
  check_at_least(groups, 1, "the number of groups");
  convolution->groups = groups;
}

void set_convolution(const Convolver& convolution, int rank, const int* pads, const int* strides,
                     const int* dilations, cudnnConvolutionMode_t mode, cudnnDataType_t compute) {
  blas::is_second_choice(mode, "mode");
  format_of(compute);
  convolution->sliding = Sliding::of(window_array(strides, rank), window_array(pads, rank),
                                     window_array(pads, rank), window_array(dilations, rank));
  convolution->mode = mode;
  convolution->compute = compute;
}

void set_convolution_2d(const Convolver& convolution, int pad_h, int pad_w, int stride_h, int stride_w,
                        int dilation_h, int dilation_w, cudnnConvolutionMode_t mode,
                        cudnnDataType_t compute) {
  set_convolution(convolution, 2, std::array{pad_h, pad_w}.data(), std::array{stride_h, stride_w}.data(),
                  std::array{dilation_h, dilation_w}.data(), mode, compute);
}

void get_convolution(const Convolver& convolution, int room, int* rank, int* pads, int* strides,
                     int* dilations, cudnnConvolutionMode_t* mode, cudnnDataType_t* compute) {
  const auto& [own_rank, window] = convolution->sliding;
  for (const auto& [values, place] : {std::pair(window.pad_before, pads), std::pair(window.stride, strides),
                                      std::pair(window.dilation, dilations)})
    std::copy_n(values + 3 - own_rank, std::clamp(room, 0, own_rank), &required(place));
  required(rank) = own_rank;
  required(mode) = convolution->mode;
  required(compute) = convolution->compute;
}

void get_output_sizes(const Convolver& convolution, const Layout& x, const Filter& w, int rank, int* sizes) {
  give_sizes(output_of(*convolution, x->checked(), w->checked()), rank, sizes);
}

void get_output_sizes_2d(const Convolver& convolution, const Layout& x, const Filter& filter, int* n, int* c,
                         int* h, int* w) {
  give_sizes(output_of(*convolution, x->checked(), filter->checked()), {n, c, h, w});
}

void convolve_fused(const Handle& handle, const void* alpha1, const Layout& x_layout, const void* x,
                    const Filter& w_layout, const void* w, const Convolver& convolution, Unused /*algorithm*/,
                    Unused /*work*/, Unused /*work_bytes*/, const void* alpha2, const Layout& z_layout,
                    const void* z, const Layout& bias_layout, const void* bias, const Activator& activation,
                    const Layout& y_layout, const void* y) {
  const Tensor addend = z_layout->at(z, "z"), biases = bias_layout->at(bias, "bias"),
               output = y_layout->at(y, "y");
  check_same_shape(addend, output);
  check_types(biases, output);
  if (biases.rank != output.rank || biases.sizes[1] != output.sizes[1] || biases.count() != output.sizes[1])
    reject(CUDA_ERROR_INVALID_VALUE, "the bias {} does not suit the output {}", shape_of(biases),
           shape_of(output));
  const Scalar added = factor_for(output, alpha2, "alpha2");
  const Queue queue = handle->queue();
  const Temporary sums(queue, Tensor::packed(output.compute(), output.shape(), output.has_channels_last()));
  run(queue,
      convolution->describe(Direction::Forward, x_layout->at(x, "x"), w_layout->at(w, "w"), sums.tensor), {});
  blend(queue, biases, sums.tensor, {Scalar::of(1), factor_for(output, alpha1, "alpha1")});
  if (!added.is(0)) blend(queue, addend, sums.tensor, {added, Scalar::of(1)});
  run(queue, activation->work(), {}, output, {sums.tensor});
}

float milliseconds_for(const Queue& queue, const Convolution& convolution) {
  queue.forbid_capture();
  run(queue, convolution, {});
  queue.wait();
  const auto start = std::chrono::steady_clock::now();
  run(queue, convolution, {});
  queue.wait();
  return std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
}

Convolution ConvolutionSettings::describe(Direction direction, const Tensor& first, const Tensor& second,
                                          const Tensor& output) const {
  const Tensor& x = direction == Direction::BackwardData ? output : first;
  const Tensor& w = direction == Direction::Forward        ? second
                    : direction == Direction::BackwardData ? first
                                                           : output;
  Convolution result(direction, sliding, mode == CUDNN_CONVOLUTION, x, w,
                     direction == Direction::Forward ? output : second);
  if (result.groups != groups)
    reject(CUDA_ERROR_INVALID_VALUE, "the input {} and the filter {} make {} groups, not {}", shape_of(x),
           shape_of(w), result.groups, groups);
  return result;
}

}  // namespace anywarp::cudnn
