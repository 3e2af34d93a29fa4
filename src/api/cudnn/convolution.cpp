#include "api/cudnn/convolution.h"

namespace anywarp::cudnn {
namespace {

// The rows of a packed tensor as a batch of matrices, one for each group.
blas::Matrix grouped(const Tensor& tensor, Size groups) {
  return {.data = tensor.data,
          .row_step = tensor.count(1),
          .column_step = 1,
          .batch_step = tensor.count() / groups,
          .format = tensor.format};
}

Size volume_of(const int (&sizes)[3]) { return Size{sizes[0]} * sizes[1] * sizes[2]; }

// Each tap of the filter gets its own copy of the input, which makes the convolution a product.
void run_samples(const Queue& queue, const Convolution& whole, Size first, Size count, const Tensor& weights,
                 const Factors& factors) {
  const Tensor x = whole.x.slice(0, first, count).with_channels_first(),
               y = whole.y.slice(0, first, count).with_channels_first();
  const Type type = x.compute();
  const Size groups = whole.groups, outputs = y.sizes[0] / groups, depth = weights.count(1),
             places = y.count(1);
  const Temporary columns(queue, Tensor::packed(type, {groups * depth, places}));
  const auto move = [&](const char* function, const Tensor& image, Size threads) {
    narrow(std::max(columns.tensor.count(), image.count()));
    launch(queue, function, type, threads,
           Unfolding{narrow(threads), narrow(x.sizes[1]), whole.window, image.data, columns.tensor.data});
  };
  const auto multiply = [&](blas::Shape shape, Size inner, const blas::Matrix& a, const blas::Matrix& b,
                            const Tensor& result, bool adds) {
    const blas::Matrix d = grouped(result, groups);
    blas::run(queue, blas::Product{blas::arithmetic_for(type), shape, inner, Scalar::of(1), Scalar::of(adds),
                                   a, b, d, d});
  };

  if (whole.direction == Direction::BackwardData) {
    const Packed dy(queue, y), dx(queue, x, factors);
    multiply({depth, places, groups}, outputs, grouped(weights, groups).transposed(),
             grouped(dy.tensor, groups), columns.tensor, false);
    move("fold", dx.tensor, x.count());
    return dx.finish();
  }
  move("unfold", Packed(queue, x).tensor, columns.tensor.count());
  if (whole.direction == Direction::Forward) {
    const Packed result(queue, y, factors);
    multiply({outputs, places, groups}, depth, grouped(weights, groups), grouped(columns.tensor, groups),
             result.tensor, false);
    return result.finish();
  }
  multiply({outputs, depth, groups}, places, grouped(Packed(queue, y).tensor, groups),
           grouped(columns.tensor, groups).transposed(), weights, first > 0);
}

}  // namespace

void run(const Queue& queue, const Convolution& convolution, const Factors& factors) {
  if (try_on_host(queue, convolution, factors)) return;
  constexpr Size kMostColumnElements = Size{1} << 24;
  const Size each =
      convolution.x.sizes[1] * volume_of(convolution.window.size) * volume_of(convolution.window.output);
  const Size samples = std::max<Size>(kMostColumnElements / each, 1);
  const bool writes_weights = convolution.direction == Direction::BackwardFilter;
  const Packed weights =
      writes_weights ? Packed(queue, convolution.w, factors) : Packed(queue, convolution.w);
  for (Size first = 0; first < convolution.x.sizes[0]; first += samples)
    run_samples(queue, convolution, first, samples, weights.tensor, factors);
  if (writes_weights) weights.finish();
}

Sliding Sliding::of(std::span<const Size> strides, std::span<const Size> pads_before,
                    std::span<const Size> pads_after, std::span<const Size> dilations) {
  if (strides.empty() || strides.size() > 3)
    reject(CUDA_ERROR_NOT_SUPPORTED, "a window has 1 to 3 dimensions, not {}", strides.size());
  Sliding sliding = {static_cast<int>(strides.size()), {}};
  const auto take = [&](std::span<const Size> values, int (&kept)[3], Size least, const char* name) {
    if (!values.empty() && values.size() != strides.size())
      reject(CUDA_ERROR_INVALID_VALUE, "the arrays of a window differ in length");
    for (size_t d = 0; d < values.size(); ++d) {
      library::check_at_least(values[d], least, name);
      kept[3 - sliding.rank + d] = static_cast<int>(narrow(values[d]));
    }
  };
  take(strides, sliding.window.stride, 1, "a stride");
  take(pads_before, sliding.window.pad_before, 0, "a padding");
  take(pads_after, sliding.window.pad_after, 0, "a padding");
  take(dilations, sliding.window.dilation, 1, "a dilation");
  return sliding;
}

Window Sliding::over(const Tensor& input, std::span<const Size> size) const {
  if (rank == 0) reject(CUDA_ERROR_INVALID_VALUE, "the descriptor of the window has not been set");
  if (input.rank != rank + 2 || std::ssize(size) != rank)
    reject(CUDA_ERROR_INVALID_VALUE, "a window of {} dimensions does not suit the input {} or its filter",
           rank, shape_of(input));
  Window result = window;
  for (int own = 0; own < rank; ++own) {
    const int d = 3 - rank + own;
    const Size padded = narrow(input.sizes[2 + own] + window.pad_before[d] + window.pad_after[d]),
               span = (size[own] - 1) * window.dilation[d] + 1;
    if (span > padded)
      reject(CUDA_ERROR_INVALID_VALUE, "the window spans {}, and the padded input only {}", span, padded);
    result.input[d] = input.sizes[2 + own];
    result.size[d] = size[own];
    result.output[d] = (padded - span) / window.stride[d] + 1;
  }
  return result;
}

Tensor Sliding::output_for(const Tensor& input, std::span<const Size> size, Size channels) const {
  const Window placed = over(input, size);
  std::vector<Size> sizes = {input.sizes[0], channels};
  sizes.insert(sizes.end(), std::end(placed.output) - rank, std::end(placed.output));
  return Tensor::packed(input.format, sizes);
}

Convolution::Convolution(Direction direction, const Sliding& sliding, bool flips, const Tensor& x,
                         const Tensor& w, const Tensor& y)
    : direction(direction), spatial_rank(sliding.rank) {
  library::check_at_least(w.rank, 3, "the rank of the filter");
  window = sliding.over(x, w.shape().subspan(2));
  check_same_shape(sliding.output_for(x, w.shape().subspan(2), w.sizes[0]), y);
  check_types(x, w);
  groups = x.sizes[1] / w.sizes[1];
  if (groups * w.sizes[1] != x.sizes[1] || w.sizes[0] % groups != 0)
    reject(CUDA_ERROR_INVALID_VALUE, "the filter {} does not suit the channels of the input {}", shape_of(w),
           shape_of(x));
  this->x = x.with_three_spatial();
  this->w = (flips && w.data != nullptr ? w.flipped() : w).with_three_spatial();
  this->y = y.with_three_spatial();
}

}  // namespace anywarp::cudnn
