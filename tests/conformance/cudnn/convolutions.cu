// flags: -lcudnn -O1
// Convolutions, through the legacy API and the graph API.

#include "cudnn/graph_builder.h"

template <typename T>
struct Layer {
  Layer(const Geometry& geometry, Order order)
      : x(geometry.x, order),
        dx(geometry.x, order),
        w(geometry.w, order == Nhwc ? Nhwc : Nchw),
        dw(geometry.w, order == Nhwc ? Nhwc : Nchw),
        y(geometry.y_shape(), order),
        dy(y.shape, order),
        sums(geometry.sums(x.values, w.values, dy.values)) {
    CHECK_CUDA(cudnnSetFilterNdDescriptor(filter, kType<T>,
                                          order == Nhwc ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW,
                                          w.shape.size(), w.shape.data()));
    CHECK_CUDA(cudnnSetConvolutionNdDescriptor(convolution, geometry.pads.size(), geometry.pads.data(),
                                               geometry.strides.data(), geometry.dilations.data(),
                                               geometry.flips ? CUDNN_CONVOLUTION : CUDNN_CROSS_CORRELATION,
                                               kType<Wide<T>>));
    CHECK_CUDA(cudnnSetConvolutionGroupCount(convolution, geometry.x[1] / geometry.w[1]));
  }

  // Each output becomes alpha times the sums, plus beta times what it was.
  template <int kAlpha, int kBeta>
  void check() const {
    const void *alpha = factor<T, kAlpha>(), *beta = factor<T, kBeta>();
    size_t bytes[3] = {};
    constexpr auto kForward = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM;
    constexpr auto kData = CUDNN_CONVOLUTION_BWD_DATA_ALGO_0;
    constexpr auto kFilter = CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0;
    CHECK_CUDA(cudnnGetConvolutionForwardWorkspaceSize(dnn(), x.layout, filter, convolution, y.layout,
                                                       kForward, &bytes[0]));
    CHECK_CUDA(cudnnGetConvolutionBackwardDataWorkspaceSize(dnn(), filter, dy.layout, convolution, dx.layout,
                                                            kData, &bytes[1]));
    CHECK_CUDA(cudnnGetConvolutionBackwardFilterWorkspaceSize(dnn(), x.layout, dy.layout, convolution, filter,
                                                              kFilter, &bytes[2]));
    const Buffer<char> work(*std::max_element(bytes, bytes + 3) + 1);
    run_as_graph(y.buffer, [&] {
      CHECK_CUDA(cudnnConvolutionForward(dnn(), alpha, ARGUMENT(x), filter, w.data(), convolution, kForward,
                                         work, bytes[0], beta, ARGUMENT(y)));
      CHECK_CUDA(cudnnConvolutionBackwardData(dnn(), alpha, filter, w.data(), ARGUMENT(dy), convolution,
                                              kData, work, bytes[1], beta, ARGUMENT(dx)));
      CHECK_CUDA(cudnnConvolutionBackwardFilter(dnn(), alpha, ARGUMENT(x), ARGUMENT(dy), convolution, kFilter,
                                                work, bytes[2], beta, filter, dw.data()));
    });
    y.expect("y", mixed(kAlpha, sums.y, kBeta, y.values));
    dx.expect("dx", mixed(kAlpha, sums.dx, kBeta, dx.values));
    dw.expect("dw", mixed(kAlpha, sums.dw, kBeta, dw.values));
  }

  const Tensor<T> x, dx, w, dw, y, dy;
  const Geometry::Sums sums;
  const Owned<cudnnFilterDescriptor_t> filter{cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor};
  const Owned<cudnnConvolutionDescriptor_t> convolution{cudnnCreateConvolutionDescriptor,
                                                        cudnnDestroyConvolutionDescriptor};
};

const Geometry kPlain = {{2, 3, 7, 9}, {5, 3, 3, 2}, {1, 0}, {1, 2}, {1, 1}};

TENSOR_CASE(every_kind_of_window) {
  const Geometry geometries[] = {
      kPlain,
      {{1, 1, 1, 1}, {1, 1, 1, 1}, {0, 0}, {1, 1}, {1, 1}},
      {{3, 4, 11}, {6, 2, 3}, {2}, {2}, {3}},
      {{2, 6, 9, 8}, {12, 1, 3, 3}, {1, 2}, {3, 1}, {1, 2}, true},
      {{1, 5, 6, 6}, {5, 1, 2, 2}, {3, 3}, {2, 2}, {1, 1}},
      {{2, 17, 5, 4}, {19, 17, 1, 1}, {0, 0}, {2, 3}, {1, 1}},
      {{2, 4, 5, 4, 6}, {2, 2, 2, 3, 2}, {1, 1, 0}, {2, 1, 2}, {2, 1, 1}},
  };
  for (const Geometry& geometry : geometries) Layer<T>(geometry, order).template check<1, 0>();
  Layer<T>(kPlain, order).template check<2, -1>();
}

// On the CPU, these are shared out by samples, by channels and by groups.
TEST_CASE(larger_layers) {
  const Geometry geometries[] = {
      {{5, 8, 15, 15}, {16, 8, 3, 3}, {1, 1}, {1, 1}, {1, 1}},
      {{1, 37, 5, 5}, {41, 37, 3, 3}, {1, 1}, {1, 1}, {1, 1}},
      {{1, 35, 19, 19}, {35, 1, 3, 3}, {1, 1}, {1, 1}, {1, 1}},
      {{1, 24, 15, 15}, {18, 8, 3, 3}, {1, 1}, {1, 1}, {1, 1}},
  };
  for (const Geometry& geometry : geometries) {
    for (const Order order : {Nchw, Nhwc}) Layer<float>(geometry, order).check<1, 0>();
  }
}

TENSOR_CASE(bias_and_activation) {
  const Layer<T> layer(kPlain, order);
  const Tensor<T> bias({1, 5, 1, 1}), db(bias.shape);
  DESCRIPTOR(Activation, relu);
  CHECK_CUDA(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
  CHECK_CUDA(cudnnConvolutionBiasActivationForward(
      dnn(), factor<T, 2>(), ARGUMENT(layer.x), layer.filter, layer.w.data(), layer.convolution,
      CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, factor<T, 3>(), ARGUMENT(layer.y), ARGUMENT(bias),
      relu, ARGUMENT(layer.y)));
  layer.y.expect("y", fused(layer.sums.y, layer.y, bias));

  CHECK_CUDA(
      cudnnConvolutionBackwardBias(dnn(), factor<T, 1>(), ARGUMENT(layer.dy), factor<T, 1>(), ARGUMENT(db)));
  Values sums = db.values;
  for (size_t i = 0; i < layer.dy.values.size(); ++i)
    sums[place_of(i, layer.dy.shape)[1]] += layer.dy.values[i];
  db.expect("db", sums);
}

template <typename Result, typename Count, typename Suggest, typename Find, typename FindWith, typename A,
          typename B, typename C>
void check_algorithms(Count get_count, Suggest suggest, Find find, FindWith find_with,
                      cudnnConvolutionDescriptor_t convolution, const A& a_layout, void* a, const B& b_layout,
                      void* b, const C& c_layout, void* c) {
  int most = 0, count = 0;
  CHECK_CUDA(get_count(dnn(), &most));
  std::vector<Result> results(most);
  const auto expect_usable = [&](int room) {
    EXPECT(count >= 1 && count <= room && results[0].status == CUDNN_STATUS_SUCCESS);
  };
  CHECK_CUDA(suggest(dnn(), a_layout, b_layout, convolution, c_layout, most, &count, results.data()));
  expect_usable(most);
  CHECK_CUDA(find(dnn(), a_layout, b_layout, convolution, c_layout, 2, &count, results.data()));
  expect_usable(2);
  CHECK_CUDA(find_with(dnn(), a_layout, a, b_layout, b, convolution, c_layout, c, 1, &count, results.data(),
                       nullptr, 0));
  expect_usable(1);
  EXPECT(results[0].time > 0 && results[0].memory == 0);
}

#define ALGORITHMS(Way)                                                                \
  cudnnGetConvolution##Way##AlgorithmMaxCount, cudnnGetConvolution##Way##Algorithm_v7, \
      cudnnFindConvolution##Way##Algorithm, cudnnFindConvolution##Way##AlgorithmEx

TEST_CASE(algorithms) {
  const Layer<float> l(kPlain, Nchw);
  check_algorithms<cudnnConvolutionFwdAlgoPerf_t>(ALGORITHMS(Forward), l.convolution, ARGUMENT(l.x), l.filter,
                                                  l.w.data(), ARGUMENT(l.y));
  check_algorithms<cudnnConvolutionBwdDataAlgoPerf_t>(ALGORITHMS(BackwardData), l.convolution, l.filter,
                                                      l.w.data(), ARGUMENT(l.dy), ARGUMENT(l.dx));
  check_algorithms<cudnnConvolutionBwdFilterAlgoPerf_t>(ALGORITHMS(BackwardFilter), l.convolution,
                                                        ARGUMENT(l.x), ARGUMENT(l.dy), l.filter, l.dw.data());
}

TEST_CASE(descriptors_give_back_their_facts) {
  DESCRIPTOR(Tensor, x);
  DESCRIPTOR(Filter, w);
  DESCRIPTOR(Convolution, convolution);
  cudnnDataType_t type = {};
  cudnnTensorFormat_t format = {};
  Shape a(4), b(4), c(2);
  int rank = 0, groups = 0;
  size_t bytes = 0;
  CHECK_CUDA(cudnnSetTensor4dDescriptorEx(x, CUDNN_DATA_HALF, 2, 3, 4, 5, 100, 30, 6, 1));
  CHECK_CUDA(cudnnGetTensorNdDescriptor(x, 4, &type, &rank, a.data(), b.data()));
  EXPECT(type == CUDNN_DATA_HALF && rank == 4 && a == Shape({2, 3, 4, 5}) && b == Shape({100, 30, 6, 1}));
  CHECK_CUDA(cudnnSetTensorNdDescriptorEx(x, CUDNN_TENSOR_NHWC, CUDNN_DATA_DOUBLE, 4, a.data()));
  CHECK_CUDA(cudnnGetTensorSizeInBytes(x, &bytes));
  EXPECT_EQ(bytes, 960);
  CHECK_CUDA(cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, 2, 6, 9, 8));
  CHECK_CUDA(cudnnGetTensor4dDescriptor(x, &type, &a[0], &a[1], &a[2], &a[3], &b[0], &b[1], &b[2], &b[3]));
  EXPECT(type == CUDNN_DATA_FLOAT && a == Shape({2, 6, 9, 8}) && b == Shape({432, 1, 48, 6}));

  CHECK_CUDA(cudnnSetFilter4dDescriptor(w, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NHWC, 4, 3, 3, 2));
  CHECK_CUDA(cudnnGetFilter4dDescriptor(w, &type, &format, &a[0], &a[1], &a[2], &a[3]));
  CHECK_CUDA(cudnnGetFilterNdDescriptor(w, 4, &type, &format, &rank, b.data()));
  CHECK_CUDA(cudnnGetFilterSizeInBytes(w, &bytes));
  EXPECT(format == CUDNN_TENSOR_NHWC && a == Shape({4, 3, 3, 2}) && b == a && bytes == 288);

  cudnnConvolutionMode_t mode = {};
  cudnnMathType_t math = {};
  CHECK_CUDA(cudnnSetConvolution2dDescriptor(convolution, 1, 0, 2, 1, 1, 3, CUDNN_CROSS_CORRELATION,
                                             CUDNN_DATA_FLOAT));
  CHECK_CUDA(cudnnSetConvolutionGroupCount(convolution, 2));
  CHECK_CUDA(cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH));
  CHECK_CUDA(cudnnGetConvolutionGroupCount(convolution, &groups));
  CHECK_CUDA(cudnnGetConvolutionMathType(convolution, &math));
  CHECK_CUDA(cudnnGetConvolutionNdDescriptor(convolution, 2, &rank, &a[0], &a[2], c.data(), &mode, &type));
  EXPECT(groups == 2 && math == CUDNN_FMA_MATH && rank == 2 && a == Shape({1, 0, 2, 1}) &&
         c == Shape({1, 3}) && mode == CUDNN_CROSS_CORRELATION);
  CHECK_CUDA(cudnnGetConvolution2dForwardOutputDim(convolution, x, w, &a[0], &a[1], &a[2], &a[3]));
  CHECK_CUDA(cudnnGetConvolutionNdForwardOutputDim(convolution, x, w, 4, b.data()));
  EXPECT(a == Shape({2, 4, 5, 5}) && b == a);

  cudaStream_t stream = nullptr;
  int major = 0;
  CHECK_CUDA(cudnnGetStream(dnn(), &stream));
  CHECK_CUDA(cudnnGetProperty(MAJOR_VERSION, &major));
  EXPECT(stream == own_stream() && major == 9 && cudnnGetVersion() / 10000 == 9 &&
         cudnnGetCudartVersion() >= 12000);
  const Owned<cudnnHandle_t> another(cudnnCreate, cudnnDestroy);
}

TENSOR_CASE(graphs) {
  const Geometry geometry = {{2, 4, 7, 6}, {6, 2, 3, 2}, {1, 0}, {2, 1}, {1, 2}, false, 1};
  const Layer<T> l(geometry, order);
  const Tensor<T> z(l.y.shape, order), bias({1, 6, 1, 1});
  Builder b;
  const Builder::Node x = b.tensor(l.x), w = b.tensor(l.w), dy = b.tensor(l.dy);
  b.run({b.convolution<T>(CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
                          CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA, geometry, b.tensor(l.dx), w, dy)});
  l.dx.expect("dx", mixed(2, l.sums.dx, 0, l.sums.dx));
  b.run(
      {b.convolution<T>(CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
                        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA, geometry, x, b.tensor(l.dw), dy)});
  l.dw.expect("dw", mixed(2, l.sums.dw, 0, l.sums.dw));

  // The operations may come in any order.
  const Builder::Node sums = b.tensor(z, true), added = b.tensor(z, true), biased = b.tensor(z, true);
  b.run({b.pointwise(CUDNN_POINTWISE_RELU_FWD, biased, nullptr, b.tensor(l.y)),
         b.pointwise(CUDNN_POINTWISE_ADD, sums, b.tensor(z), added, 3),
         b.convolution<T>(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
                          CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, geometry, x, w, sums),
         b.pointwise(CUDNN_POINTWISE_ADD, added, b.tensor(bias), biased)});
  l.y.expect("y", fused(l.sums.y, z, bias));

  // With a factor of 0, a tensor needs no pointer.
  const Builder::Node unread = b.tensor(z);
  b.drop_last_pointer();
  b.run({b.convolution<T>(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
                          CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, geometry, x, w, sums),
         b.pointwise(CUDNN_POINTWISE_ADD, sums, unread, b.tensor(l.y), 0)});
  l.y.expect("y", mixed(2, l.sums.y, 0, l.sums.y));
}
