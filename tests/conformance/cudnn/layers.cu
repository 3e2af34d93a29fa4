// flags: -lcudnn
// Arithmetic on tensors, activations, softmax, pooling, batch normalisation, dropout and the spatial
// transformer.

#include "cudnn/tensors.h"

#define PLAIN(T) factor<T, 1>(), factor<T, 0>()

TENSOR_CASE(arithmetic) {
  const Shape shape = {2, 3, 5, 237};
  const Tensor<T> a(shape, order), b({2, 1, 5, 1}), c(shape, order == Nchw ? Nhwc : Nchw);
  const auto b_at = [&](size_t i) { return b.values[index_of(place_of(i, shape), b.shape)]; };
  CHECK_CUDA(cudnnTransformTensor(dnn(), factor<T, 2>(), ARGUMENT(a), factor<T, -1>(), ARGUMENT(c)));
  c.expect("TransformTensor", mixed(2, a.values, -1, c.values));
  const T three = 3.0f;
  CHECK_CUDA(cudnnSetTensor(dnn(), ARGUMENT(c), &three));
  CHECK_CUDA(cudnnScaleTensor(dnn(), ARGUMENT(c), factor<T, -2>()));
  CHECK_CUDA(cudnnAddTensor(dnn(), factor<T, 2>(), ARGUMENT(b), factor<T, 1>(), ARGUMENT(c)));
  c.expect("AddTensor", values_of(a.values.size(), [&](size_t i) { return 2 * b_at(i) - 6; }));

  DESCRIPTOR(OpTensor, operation);
  for (int op = CUDNN_OP_TENSOR_ADD; op <= CUDNN_OP_TENSOR_NOT; ++op) {
    CHECK_CUDA(cudnnSetOpTensorDescriptor(operation, static_cast<cudnnOpTensorOp_t>(op), kType<Wide<T>>,
                                          CUDNN_PROPAGATE_NAN));
    CHECK_CUDA(cudnnOpTensor(dnn(), operation, factor<T, 2>(), ARGUMENT(a), factor<T, 3>(), ARGUMENT(b),
                             factor<T, 0>(), ARGUMENT(c)));
    c.expect(Text("operation %d", op), values_of(a.values.size(), [&](size_t i) {
               const double x = 2 * a.values[i], y = 3 * b_at(i);
               return Values{x + y, x * y, std::min(x, y), std::max(x, y), std::sqrt(x), 1 - x}[op];
             }));
  }
}

TENSOR_CASE(activations) {
  DESCRIPTOR(Activation, activation);
  for (const int mode : {CUDNN_ACTIVATION_SIGMOID, CUDNN_ACTIVATION_RELU, CUDNN_ACTIVATION_TANH,
                         CUDNN_ACTIVATION_CLIPPED_RELU, CUDNN_ACTIVATION_ELU, CUDNN_ACTIVATION_SWISH}) {
    const Tensor<T> x({2, 3, 3, 5}, order), y(x.shape, order), dy(x.shape, order), dx(x.shape, order);
    const auto forward = [&](const Values& in) {
      return values_of(in.size(), [&](size_t i) {
        const double v = in[i];
        return Values{1 / (1 + std::exp(-v)),
                      std::max(v, 0.0),
                      std::tanh(v),
                      std::clamp(v, 0.0, 1.25),
                      v > 0 ? v : 1.25 * std::expm1(v),
                      v,
                      v / (1 + std::exp(-2 * v))}[mode];
      });
    };
    CHECK_CUDA(cudnnSetActivationDescriptor(activation, static_cast<cudnnActivationMode_t>(mode),
                                            CUDNN_PROPAGATE_NAN, 1.25));
    CHECK_CUDA(cudnnSetActivationDescriptorSwishBeta(activation, 2));
    CHECK_CUDA(
        cudnnActivationForward(dnn(), activation, factor<T, 1>(), ARGUMENT(x), factor<T, 0>(), ARGUMENT(y)));
    y.expect(Text("y of mode %d", mode), forward(x.values));
    CHECK_CUDA(cudnnActivationBackward(dnn(), activation, factor<T, 2>(), ARGUMENT(y), ARGUMENT(dy),
                                       ARGUMENT(x), factor<T, 1>(), ARGUMENT(dx)));
    dx.expect(Text("dx of mode %d", mode), mixed(2, gradient_of(x.values, dy.values, forward), 1, dx.values));
  }
  cudnnActivationMode_t mode = {};
  cudnnNanPropagation_t nans = {};
  double coefficient = 0, beta = 0;
  CHECK_CUDA(cudnnGetActivationDescriptor(activation, &mode, &nans, &coefficient));
  CHECK_CUDA(cudnnGetActivationDescriptorSwishBeta(activation, &beta));
  EXPECT(mode == CUDNN_ACTIVATION_SWISH && nans == CUDNN_PROPAGATE_NAN && coefficient == 1.25 && beta == 2);

  for (const cudnnNanPropagation_t choice : {CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}) {
    const Tensor<T> x({1, 1, 1, 2}, order, Values{NAN, 1});
    CHECK_CUDA(cudnnSetActivationDescriptor(activation, CUDNN_ACTIVATION_RELU, choice, 0));
    CHECK_CUDA(
        cudnnActivationForward(dnn(), activation, factor<T, 1>(), ARGUMENT(x), factor<T, 0>(), ARGUMENT(x)));
    x.expect("a NaN", {choice == CUDNN_PROPAGATE_NAN ? NAN : 0, 1});
  }
}

TENSOR_CASE(softmax) {
  for (const cudnnSoftmaxMode_t mode : {CUDNN_SOFTMAX_MODE_INSTANCE, CUDNN_SOFTMAX_MODE_CHANNEL}) {
    for (const cudnnSoftmaxAlgorithm_t algorithm : {CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_LOG}) {
      const Tensor<T> x({2, 11, 1, 3}, order), y(x.shape, order), dy(x.shape, order), dx(x.shape, order);
      const auto forward = [&](const Values& in) {
        const auto line_of = [&](size_t i) {
          return i / 33 * 3 + (mode == CUDNN_SOFTMAX_MODE_CHANNEL ? i % 3 : 0);
        };
        Values sums(6);
        for (size_t i = 0; i < in.size(); ++i) sums[line_of(i)] += std::exp(in[i]);
        return values_of(in.size(), [&](size_t i) {
          return algorithm == CUDNN_SOFTMAX_LOG ? in[i] - std::log(sums[line_of(i)])
                                                : std::exp(in[i]) / sums[line_of(i)];
        });
      };
      CHECK_CUDA(cudnnSoftmaxForward(dnn(), algorithm, mode, factor<T, 1>(), ARGUMENT(x), factor<T, 0>(),
                                     ARGUMENT(y)));
      y.expect("y", forward(x.values));
      CHECK_CUDA(cudnnSoftmaxBackward(dnn(), algorithm, mode, factor<T, 2>(), ARGUMENT(y), ARGUMENT(dy),
                                      factor<T, 1>(), ARGUMENT(dx)));
      dx.expect("dx", mixed(2, gradient_of(x.values, dy.values, forward), 1, dx.values));
    }
  }
}

template <typename T>
void check_pooling(Order order, cudnnPoolingMode_t mode, const Shape& shape, const Shape& window,
                   const Shape& pads, const Shape& strides) {
  DESCRIPTOR(Pooling, pooling);
  // No two are equal, so that each window has one largest.
  const Tensor<T> x(shape, order,
                    values_of(count_of(shape), [](size_t i) { return (i * 37 % 127 - 60.0) / 16; }));
  Shape pooled(shape.size());
  if (window.size() == 2) {
    CHECK_CUDA(cudnnSetPooling2dDescriptor(pooling, mode, CUDNN_PROPAGATE_NAN, window[0], window[1], pads[0],
                                           pads[1], strides[0], strides[1]));
    CHECK_CUDA(
        cudnnGetPooling2dForwardOutputDim(pooling, x.layout, &pooled[0], &pooled[1], &pooled[2], &pooled[3]));
  } else {
    CHECK_CUDA(cudnnSetPoolingNdDescriptor(pooling, mode, CUDNN_PROPAGATE_NAN, 3, window.data(), pads.data(),
                                           strides.data()));
    CHECK_CUDA(cudnnGetPoolingNdForwardOutputDim(pooling, x.layout, 5, pooled.data()));
  }
  for (size_t d = 0; d < window.size(); ++d)
    EXPECT_EQ(pooled[d + 2], (shape[d + 2] + 2 * pads[d] - window[d]) / strides[d] + 1);
  std::vector<Shape> windows(count_of(pooled));
  for (size_t out = 0; out < windows.size(); ++out) {
    for (int tap = 0; tap < count_of(window); ++tap) {
      Shape place = place_of(out, pooled);
      bool is_inside = true;
      for (size_t d = 0; d < window.size(); ++d) {
        place[d + 2] = place[d + 2] * strides[d] - pads[d] + place_of(tap, window)[d];
        is_inside &= place[d + 2] >= 0 && place[d + 2] < shape[d + 2];
      }
      if (is_inside) windows[out].push_back(index_of(place, shape));
    }
  }
  const auto forward = [&](const Values& in) {
    return values_of(windows.size(), [&](size_t out) {
      double sum = 0, largest = -HUGE_VAL;
      for (const int i : windows[out]) sum += in[i], largest = std::max(largest, in[i]);
      return mode == CUDNN_POOLING_MAX
                 ? largest
                 : sum / (mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING ? count_of(window)
                                                                              : windows[out].size());
    });
  };
  const Tensor<T> y(pooled, order), dy(pooled, order), dx(shape, order);
  CHECK_CUDA(cudnnPoolingForward(dnn(), pooling, factor<T, 1>(), ARGUMENT(x), factor<T, 0>(), ARGUMENT(y)));
  y.expect("y", forward(x.values));
  CHECK_CUDA(cudnnPoolingBackward(dnn(), pooling, factor<T, 2>(), ARGUMENT(y), ARGUMENT(dy), ARGUMENT(x),
                                  factor<T, 1>(), ARGUMENT(dx)));
  dx.expect("dx", mixed(2, gradient_of(x.values, dy.values, forward), 1, dx.values));
}

TENSOR_CASE(pooling) {
  for (const cudnnPoolingMode_t mode : {CUDNN_POOLING_MAX, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
                                        CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING}) {
    check_pooling<T>(order, mode, {2, 2, 5, 7}, {3, 2}, {1, 1}, {1, 3});
    check_pooling<T>(order, mode, {1, 2, 3, 4, 5}, {2, 2, 3}, {0, 1, 1}, {1, 2, 2});
  }
}

struct Moments {
  Moments(const Values& x, const Shape& shape, const Shape& parameters)
      : channels(x.size()), mean(count_of(parameters)), variance(mean), size(x.size() / mean.size()) {
    for (size_t i = 0; i < x.size(); ++i) channels[i] = index_of(place_of(i, shape), parameters);
    measure(x);
  }

  void measure(const Values& x) {
    mean = variance = Values(mean.size());
    for (size_t i = 0; i < x.size(); ++i) mean[channels[i]] += x[i] / size;
    for (size_t i = 0; i < x.size(); ++i)
      variance[channels[i]] += (x[i] - mean[channels[i]]) * (x[i] - mean[channels[i]]) / size;
  }

  Values normalised(const Values& x, const Values& scale, const Values& bias) const {
    return values_of(x.size(), [&](size_t i) {
      return (x[i] - mean[channels[i]]) / std::sqrt(variance[channels[i]] + kEpsilon) * scale[channels[i]] +
             bias[channels[i]];
    });
  }

  static constexpr double kEpsilon = 0.125;
  Shape channels;
  Values mean, variance;
  int size;
};

template <typename T>
void check_batch_norm(Order order, cudnnBatchNormMode_t mode, const Shape& shape, bool is_extended) {
  constexpr double kEpsilon = Moments::kEpsilon;
  constexpr cudnnBatchNormOps_t kAlone = CUDNN_BATCHNORM_OPS_BN;
  const Tensor<T> x(shape, order), y(shape, order), dy(shape, order), dx(shape, order);
  DESCRIPTOR(Tensor, layout);
  CHECK_CUDA(cudnnDeriveBNTensorDescriptor(layout, x.layout, mode));
  Shape sizes(shape.size(), 1);
  std::copy_n(shape.begin() + 1, mode == CUDNN_BATCHNORM_SPATIAL ? 1 : shape.size() - 1, sizes.begin() + 1);
  using Parameters = Tensor<Wide<T>>;
  const Parameters scale(sizes), bias(sizes), mean(sizes), variance(sizes, Nchw, Values(count_of(sizes), 2)),
      saved_mean(sizes), saved_inverse(sizes), dscale(sizes), dbias(sizes);
  if (is_extended) {
    size_t bytes[3] = {};
    CHECK_CUDA(cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
        dnn(), mode, kAlone, x.layout, nullptr, y.layout, layout, nullptr, &bytes[0]));
    CHECK_CUDA(cudnnGetBatchNormalizationBackwardExWorkspaceSize(
        dnn(), mode, kAlone, x.layout, nullptr, dy.layout, nullptr, dx.layout, layout, nullptr, &bytes[1]));
    CHECK_CUDA(cudnnGetBatchNormalizationTrainingExReserveSpaceSize(dnn(), mode, kAlone, nullptr, x.layout,
                                                                    &bytes[2]));
    const Buffer<char> work(std::max(bytes[0], bytes[1]) + 1), reserve(bytes[2] + 1);
    run_as_graph(y.buffer, [&] {
      CHECK_CUDA(cudnnBatchNormalizationForwardTrainingEx(
          dnn(), mode, kAlone, PLAIN(T), ARGUMENT(x), nullptr, nullptr, ARGUMENT(y), layout, scale.data(),
          bias.data(), 0.25, mean.data(), variance.data(), kEpsilon, saved_mean.data(), saved_inverse.data(),
          nullptr, work, bytes[0], reserve, bytes[2]));
      CHECK_CUDA(cudnnBatchNormalizationBackwardEx(
          dnn(), mode, kAlone, PLAIN(T), factor<T, 2>(), factor<T, 1>(), ARGUMENT(x), nullptr, nullptr,
          ARGUMENT(dy), nullptr, nullptr, ARGUMENT(dx), layout, scale.data(), nullptr, dscale.data(),
          dbias.data(), kEpsilon, saved_mean.data(), saved_inverse.data(), nullptr, work, bytes[1], reserve,
          bytes[2]));
    });
  } else {
    CHECK_CUDA(cudnnBatchNormalizationForwardTraining(
        dnn(), mode, PLAIN(T), ARGUMENT(x), ARGUMENT(y), layout, scale.data(), bias.data(), 0.25, mean.data(),
        variance.data(), kEpsilon, saved_mean.data(), saved_inverse.data()));
    CHECK_CUDA(cudnnBatchNormalizationBackward(dnn(), mode, PLAIN(T), factor<T, 2>(), factor<T, 1>(),
                                               ARGUMENT(x), ARGUMENT(dy), ARGUMENT(dx), layout, scale.data(),
                                               dscale.data(), dbias.data(), kEpsilon, nullptr, nullptr));
  }

  Moments moments(x.values, shape, sizes);
  y.expect("y", moments.normalised(x.values, scale.values, bias.values));
  saved_mean.expect("the saved mean", moments.mean);
  saved_inverse.expect("the saved inverse", values_of(moments.mean.size(), [&](size_t c) {
                         return 1 / std::sqrt(moments.variance[c] + kEpsilon);
                       }));
  mean.expect("the running mean", mixed(0.25, moments.mean, 0.75, mean.values));
  variance.expect("the running variance",
                  mixed(0.25 * moments.size / (moments.size - 1), moments.variance, 0.75, variance.values));
  dscale.expect(
      "dscale",
      mixed(2,
            gradient_of(scale.values, dy.values,
                        [&](const Values& in) { return moments.normalised(x.values, in, bias.values); }),
            1, dscale.values));
  dbias.expect(
      "dbias",
      mixed(2,
            gradient_of(bias.values, dy.values,
                        [&](const Values& in) { return moments.normalised(x.values, scale.values, in); }),
            1, dbias.values));
  if (count_of(shape) < 1000) {
    dx.expect("dx", gradient_of(x.values, dy.values, [&](const Values& in) {
                moments.measure(in);
                return moments.normalised(in, scale.values, bias.values);
              }));
  }

  CHECK_CUDA(cudnnBatchNormalizationForwardInference(dnn(), mode, PLAIN(T), ARGUMENT(x), ARGUMENT(y), layout,
                                                     scale.data(), bias.data(), mean.data(), variance.data(),
                                                     kEpsilon));
  moments.mean = mean.read(), moments.variance = variance.read();
  y.expect("y in inference", moments.normalised(x.values, scale.values, bias.values));
}

TENSOR_CASE(batch_normalisation) {
  check_batch_norm<T>(order, CUDNN_BATCHNORM_SPATIAL, {3, 3, 3, 5}, true);
  check_batch_norm<T>(order, CUDNN_BATCHNORM_SPATIAL, {2, 35, 1, 1}, false);
  check_batch_norm<T>(order, CUDNN_BATCHNORM_SPATIAL, {5, 2, 3, 17, 19}, false);
  check_batch_norm<T>(order, CUDNN_BATCHNORM_PER_ACTIVATION, {4, 2, 3, 2}, true);
}

TENSOR_CASE(dropout) {
  const Tensor<T> x({2, 3, 21, 33}, order), y(x.shape, order), dx(x.shape, order);
  DESCRIPTOR(Dropout, dropout);
  size_t state_bytes = 0, mask_bytes = 0;
  CHECK_CUDA(cudnnDropoutGetStatesSize(dnn(), &state_bytes));
  CHECK_CUDA(cudnnDropoutGetReserveSpaceSize(x.layout, &mask_bytes));
  const Buffer<char> states(state_bytes), mask(mask_bytes);
  const auto drop = [&] {
    CHECK_CUDA(cudnnDropoutForward(dnn(), dropout, ARGUMENT(x), ARGUMENT(y), mask, mask_bytes));
    return y.read();
  };
  CHECK_CUDA(cudnnSetDropoutDescriptor(dropout, dnn(), 0.75f, states, state_bytes, 7));
  const Values first = drop();
  const double kept = std::count_if(first.begin(), first.end(), [](double value) { return value != 0; });
  EXPECT(std::abs(kept / first.size() - 0.25) < 0.03);
  y.expect("y", values_of(first.size(), [&](size_t i) { return first[i] != 0 ? 4 * x.values[i] : 0; }));
  CHECK_CUDA(cudnnDropoutBackward(dnn(), dropout, ARGUMENT(x), ARGUMENT(dx), mask, mask_bytes));
  dx.expect("dx", first);

  // Restoring goes on with the sequence, and setting starts it again.
  CHECK_CUDA(cudnnRestoreDropoutDescriptor(dropout, dnn(), 0.75f, states, state_bytes, 7));
  EXPECT(drop() != first);
  CHECK_CUDA(cudnnSetDropoutDescriptor(dropout, dnn(), 0.75f, states, state_bytes, 7));
  EXPECT(drop() == first);
  float rate = 0;
  void* address = nullptr;
  unsigned long long seed = 0;
  CHECK_CUDA(cudnnGetDropoutDescriptor(dropout, dnn(), &rate, &address, &seed));
  EXPECT(rate == 0.75f && address == states && seed == 7);
}

TENSOR_CASE(spatial_transformer) {
  const Shape shape = {2, 2, 3, 5};
  DESCRIPTOR(SpatialTransformer, transformer);
  CHECK_CUDA(
      cudnnSetSpatialTransformerNdDescriptor(transformer, CUDNN_SAMPLER_BILINEAR, kType<T>, 4, shape.data()));
  const Tensor<T> theta({2, 2, 3}), dtheta(theta.shape), made({2, 15, 2}), grid(made.shape),
      dgrid(made.shape);
  const auto make_grid = [](const Values& in) {
    return values_of(60, [&](size_t i) {
      const double* row = &in[i / 30 * 6 + i % 2 * 3];
      return row[0] * (i / 2 % 5 / 2.0 - 1) + row[1] * (static_cast<int>(i / 10 % 3) - 1) + row[2];
    });
  };
  CHECK_CUDA(cudnnSpatialTfGridGeneratorForward(dnn(), transformer, theta.data(), made.data()));
  made.expect("the grid", make_grid(theta.values));
  CHECK_CUDA(cudnnSpatialTfGridGeneratorBackward(dnn(), transformer, dgrid.data(), dtheta.data()));
  dtheta.expect("dtheta", gradient_of(theta.values, dgrid.values, make_grid));

  // Some of the points are outside the image.
  const Tensor<T> x({2, 2, 4, 6}, order), dx(x.shape, order), y(shape, order), dy(shape, order);
  const auto sample = [](const Values& image, const Values& points) {
    return values_of(60, [&](size_t i) {
      const double* point = &points[(i / 30 * 15 + i % 15) * 2];
      const auto tent = [](double distance) { return std::max(1 - std::abs(distance), 0.0); };
      double sum = 0;
      for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 6; ++column)
          sum += image[i / 15 * 24 + row * 6 + column] * tent((point[0] + 1) * 2.5 - column) *
                 tent((point[1] + 1) * 1.5 - row);
      }
      return sum;
    });
  };
  CHECK_CUDA(cudnnSpatialTfSamplerForward(dnn(), transformer, factor<T, 1>(), ARGUMENT(x), grid.data(),
                                          factor<T, 0>(), ARGUMENT(y)));
  y.expect("y", sample(x.values, grid.values));
  CHECK_CUDA(cudnnSpatialTfSamplerBackward(dnn(), transformer, factor<T, 1>(), ARGUMENT(x), factor<T, 0>(),
                                           ARGUMENT(dx), factor<T, 2>(), ARGUMENT(dy), grid.data(),
                                           factor<T, 1>(), dgrid.data()));
  dx.expect("dx",
            gradient_of(x.values, dy.values, [&](const Values& in) { return sample(in, grid.values); }));
  dgrid.expect(
      "dgrid",
      mixed(2, gradient_of(grid.values, dy.values, [&](const Values& in) { return sample(x.values, in); }), 1,
            dgrid.values));
}
