#pragma once

#include "api/cudnn/convolution.h"
#include "api/cudnn/elementwise.h"

// Convolutions in the legacy API. Every algorithm is the same one, and needs no workspace.
namespace anywarp::cudnn {

struct ConvolutionSettings : Descriptor {
  // Takes the tensors in the order of the API: two inputs, and the output.
  Convolution describe(Direction direction, const Tensor& first, const Tensor& second,
                       const Tensor& output) const;

  Sliding sliding;
  cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
  cudnnDataType_t compute = CUDNN_DATA_FLOAT;
  cudnnMathType_t math_type = CUDNN_DEFAULT_MATH;
  int groups = 1;
};
using Convolver = library::Handle<cudnnConvolutionDescriptor_t, ConvolutionSettings>;

// The descriptor of a tensor or of a filter.
struct AnyLayout : TensorSettings {
  AnyLayout(cudnnTensorDescriptor_t layout) : TensorSettings(*Layout(layout)) {}
  AnyLayout(cudnnFilterDescriptor_t filter) : TensorSettings(*Filter(filter)) {}
};

// A host array of a descriptor's setter.
std::vector<Size> window_array(const int* values, int rank);
void set_math_type(const Convolver& convolution, cudnnMathType_t type);
void set_groups(const Convolver& convolution, int groups);
void set_convolution(const Convolver& convolution, int rank, const int* pads, const int* strides,
                     const int* dilations, cudnnConvolutionMode_t mode, cudnnDataType_t compute);
void set_convolution_2d(const Convolver& convolution, int pad_h, int pad_w, int stride_h, int stride_w,
                        int dilation_h, int dilation_w, cudnnConvolutionMode_t mode, cudnnDataType_t compute);
void get_convolution(const Convolver& convolution, int room, int* rank, int* pads, int* strides,
                     int* dilations, cudnnConvolutionMode_t* mode, cudnnDataType_t* compute);
void get_output_sizes(const Convolver& convolution, const Layout& x, const Filter& w, int rank, int* sizes);
void get_output_sizes_2d(const Convolver& convolution, const Layout& x, const Filter& filter, int* n, int* c,
                         int* h, int* w);
void convolve_fused(const Handle& handle, const void* alpha1, const Layout& x_layout, const void* x,
                    const Filter& w_layout, const void* w, const Convolver& convolution, Unused algorithm,
                    Unused work, Unused work_bytes, const void* alpha2, const Layout& z_layout, const void* z,
                    const Layout& bias_layout, const void* bias, const Activator& activation,
                    const Layout& y_layout, const void* y);
// Of its second run, since the first may compile.
float milliseconds_for(const Queue& queue, const Convolution& convolution);

// The functions that each direction has.
template <Direction kDirection>
struct Legacy {
  using Result =
      std::tuple_element_t<static_cast<size_t>(kDirection),
                           std::tuple<cudnnConvolutionFwdAlgoPerf_t, cudnnConvolutionBwdDataAlgoPerf_t,
                                      cudnnConvolutionBwdFilterAlgoPerf_t>>;
  static constexpr int kAlgorithms = kDirection == Direction::Forward ? int{CUDNN_CONVOLUTION_FWD_ALGO_COUNT}
                                     : kDirection == Direction::BackwardData
                                         ? int{CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT}
                                         : int{CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT};

  static void count(const Handle& /*handle*/, int* count) { required(count) = kAlgorithms; }

  static void get_workspace(const Handle& /*handle*/, const AnyLayout& a, const AnyLayout& b,
                            const Convolver& convolution, const AnyLayout& c, int algorithm, size_t* bytes) {
    check_choice(algorithm, 0, kAlgorithms - 1, "algorithm");
    convolution->describe(kDirection, a.checked(), b.checked(), c.checked());
    required(bytes) = 0;
  }

  static void suggest(const Handle& /*handle*/, const AnyLayout& a, const AnyLayout& b,
                      const Convolver& convolution, const AnyLayout& c, int room, int* count,
                      Result* results) {
    convolution->describe(kDirection, a.checked(), b.checked(), c.checked());
    list(*convolution, room, count, results, [] { return -1.0f; });
  }

  static void find_with(const Handle& handle, const AnyLayout& a_layout, const void* a,
                        const AnyLayout& b_layout, const void* b, const Convolver& convolution,
                        const AnyLayout& c_layout, void* c, int room, int* count, Result* results,
                        Unused /*work*/, Unused /*work_bytes*/) {
    const Convolution described = convolution->describe(
        kDirection, a_layout.at(a, "an input"), b_layout.at(b, "an input"), c_layout.at(c, "the output"));
    list(*convolution, room, count, results, [&] { return milliseconds_for(handle->queue(), described); });
  }

  static void find(const Handle& handle, const AnyLayout& a, const AnyLayout& b, const Convolver& convolution,
                   const AnyLayout& c, int room, int* count, Result* results) {
    const Queue queue = handle->queue();
    const Temporary first(queue, a.checked()), second(queue, b.checked()), output(queue, c.checked());
    clear(queue, first.tensor);
    clear(queue, second.tensor);
    find_with(handle, a, first.tensor.data, b, second.tensor.data, convolution, c, output.tensor.data, room,
              count, results, nullptr, 0);
  }

  static void run(const Handle& handle, const void* alpha, const AnyLayout& a_layout, const void* a,
                  const AnyLayout& b_layout, const void* b, const Convolver& convolution, int algorithm,
                  Unused /*work*/, Unused /*work_bytes*/, const void* beta, const AnyLayout& c_layout,
                  void* c) {
    check_choice(algorithm, 0, kAlgorithms - 1, "algorithm");
    const Tensor output = c_layout.at(c, "the output");
    cudnn::run(
        handle->queue(),
        convolution->describe(kDirection, a_layout.at(a, "an input"), b_layout.at(b, "an input"), output),
        factors_for(output, alpha, beta));
  }

 private:
  // Algorithm 1 comes first: in each direction, it is the one that programs expect to work everywhere.
  template <typename Time>
  static void list(const ConvolutionSettings& settings, int room, int* count, Result* results, Time time) {
    check_at_least(room, 1, "the requested count");
    required(count), required(results);
    const float milliseconds = time();
    *count = std::min(room, kAlgorithms);
    for (int i = 0; i < *count; ++i)
      results[i] = {static_cast<decltype(Result::algo)>((i + 1) % kAlgorithms),
                    CUDNN_STATUS_SUCCESS,
                    milliseconds,
                    0,
                    CUDNN_DETERMINISTIC,
                    settings.math_type,
                    {}};
  }
};

}  // namespace anywarp::cudnn
