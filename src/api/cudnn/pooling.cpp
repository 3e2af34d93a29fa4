#include "api/cudnn/pooling.h"

namespace anywarp::cudnn {
namespace {

// The output may be smaller than the window allows, or have one more place that starts inside the input.
Pooling describe(const PoolingSettings& settings, const Tensor& x, const Tensor& y) {
  Tensor fitting = settings.output_for(x);
  Window window = settings.sliding.over(x, settings.size);
  for (int d = 2; d < std::min(x.rank, y.rank); ++d) {
    const int own = d + 3 - x.rank;
    if (y.sizes[d] <= fitting.sizes[d] ||
        (y.sizes[d] - 1) * window.stride[own] < x.sizes[d] + window.pad_before[own])
      window.output[own] = fitting.sizes[d] = y.sizes[d];
  }
  check_same_shape(fitting, y);
  narrow(std::max(x.count(), y.count()));
  const bool is_max = settings.mode == CUDNN_POOLING_MAX || settings.mode == CUDNN_POOLING_MAX_DETERMINISTIC;
  return {0,
          window,
          is_max,
          settings.mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
          settings.keeps_nan,
          nullptr,
          nullptr,
          nullptr};
}

void start(const Queue& queue, const char* function, Pooling work, const Tensor& output,
           const Factors& factors) {
  const Packed result(queue, output, factors);
  work.count = output.count();
  work.output = result.tensor.data;
  launch(queue, function, output.compute(), work.count, work);
  result.finish();
}

}  // namespace

void set_pooling(const Pooler& pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nans, int rank,
                 const int* window, const int* pads, const int* strides) {
  check_choice(mode, CUDNN_POOLING_MAX, CUDNN_POOLING_MAX_DETERMINISTIC, "mode");
  const std::vector<Size> size = window_array(window, rank), padding = window_array(pads, rank);
  for (const Size extent : size) check_at_least(extent, 1, "a size of the window");
  *pooling = {
      {}, Sliding::of(window_array(strides, rank), padding, padding, {}), size, mode, keeps_nan(nans)};
}

void set_pooling_2d(const Pooler& pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nans, int height,
                    int width, int pad_h, int pad_w, int stride_h, int stride_w) {
  set_pooling(pooling, mode, nans, 2, std::array{height, width}.data(), std::array{pad_h, pad_w}.data(),
              std::array{stride_h, stride_w}.data());
}

void get_pooled_sizes(const Pooler& pooling, const Layout& x, int rank, int* sizes) {
  give_sizes(pooling->output_for(x->checked()), rank, sizes);
}

void get_pooled_sizes_2d(const Pooler& pooling, const Layout& x, int* n, int* c, int* h, int* w) {
  give_sizes(pooling->output_for(x->checked()), {n, c, h, w});
}

void pooling_forward(const Handle& handle, const Pooler& pooling, const void* alpha, const Layout& x_layout,
                     const void* x, const void* beta, const Layout& y_layout, const void* y) {
  const Tensor input = x_layout->at(x, "x"), output = y_layout->at(y, "y");
  Pooling work = describe(*pooling, input, output);
  const Queue queue = handle->queue();
  const Packed packed(queue, input);
  work.x = packed.tensor.data;
  start(queue, "pool", work, output, factors_for(output, alpha, beta));
}

void pooling_backward(const Handle& handle, const Pooler& pooling, const void* alpha, Unused /*y_layout*/,
                      Unused /*y*/, const Layout& dy_layout, const void* dy, cudnnTensorDescriptor_t x_layout,
                      const void* x, const void* beta, const Layout& dx_layout, const void* dx) {
  const Tensor gradient = dy_layout->at(dy, "dy"), output = dx_layout->at(dx, "dx");
  Pooling work = describe(*pooling, output, gradient);
  const Queue queue = handle->queue();
  std::optional<Packed> input;
  if (work.is_max) {
    check_same_shape(Layout(x_layout)->checked(), output);
    work.x = input.emplace(queue, Layout(x_layout)->at(x, "x")).tensor.data;
  }
  const Packed packed(queue, gradient);
  work.dy = packed.tensor.data;
  start(queue, "pool_back", work, output, factors_for(output, alpha, beta));
}

}  // namespace anywarp::cudnn
