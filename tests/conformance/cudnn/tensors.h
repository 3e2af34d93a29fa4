#pragma once

// Tensors on the device, and their values on the host as doubles in the order of their indices. A gradient is
// checked against differences of the model's forward pass.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cudnn.h>

#include <algorithm>
#include <cmath>

#include "library.h"

using Values = std::vector<double>;
using Shape = std::vector<int>;

#define DESCRIPTOR(Kind, name) \
  const Owned<cudnn##Kind##Descriptor_t> name(cudnnCreate##Kind##Descriptor, cudnnDestroy##Kind##Descriptor)

inline cudnnHandle_t dnn() {
  static auto* const handle = [] {
    cudnnHandle_t made = nullptr;
    CHECK_CUDA(cudnnCreate(&made));
    CHECK_CUDA(cudnnSetStream(made, own_stream()));
    return made;
  }();
  return handle;
}

inline int count_of(const Shape& shape, size_t first = 0) {
  int count = 1;
  for (size_t d = first; d < shape.size(); ++d) count *= shape[d];
  return count;
}

inline Shape place_of(int index, const Shape& shape) {
  Shape place(shape.size());
  for (size_t d = shape.size(); d-- > 0; index /= shape[d]) place[d] = index % shape[d];
  return place;
}

// A dimension of size 1 is repeated.
inline int index_of(const Shape& place, const Shape& shape) {
  int index = 0;
  for (size_t d = 0; d < shape.size(); ++d) index = index * shape[d] + (shape[d] == 1 ? 0 : place[d]);
  return index;
}

template <typename Element>
Values values_of(size_t count, Element element) {
  Values values(count);
  for (size_t i = 0; i < count; ++i) values[i] = element(i);
  return values;
}

// Every type holds these exactly, and none is an integer.
inline Values random_values(const Shape& shape, double scale = 1) {
  static Random random(1);
  return values_of(count_of(shape), [&](size_t) { return (2 * random.between(-8, 7) + 1) * scale / 8; });
}

inline Values mixed(double alpha, const Values& a, double beta, const Values& b) {
  return values_of(a.size(), [&](size_t i) { return alpha * a[i] + beta * b[i]; });
}

// Of the sum of dy * forward(x).
template <typename Forward>
Values gradient_of(Values x, const Values& dy, Forward forward) {
  constexpr double kStep = 1e-5;
  return values_of(x.size(), [&](size_t i) {
    const double kept = x[i];
    x[i] = kept + kStep;
    const Values above = forward(x);
    x[i] = kept - kStep;
    const Values below = forward(x);
    x[i] = kept;
    double sum = 0;
    for (size_t k = 0; k < dy.size(); ++k) sum += dy[k] * (above[k] - below[k]);
    return sum / (2 * kStep);
  });
}

enum Order { Nchw, Nhwc, Padded };

template <typename T>
constexpr cudnnDataType_t kType = std::is_same_v<T, __half> ? CUDNN_DATA_HALF
                                  : sizeof(T) == 2          ? CUDNN_DATA_BFLOAT16
                                  : sizeof(T) == 4          ? CUDNN_DATA_FLOAT
                                                            : CUDNN_DATA_DOUBLE;
template <typename T>
using Wide = std::conditional_t<sizeof(T) == 8, double, float>;

// The address of a factor for tensors of T.
template <typename T, int kValue>
const void* factor() {
  static constexpr Wide<T> kFactor = kValue;
  return &kFactor;
}

template <typename T>
class Tensor {
 public:
  Tensor(Shape sizes, Order order, Values given)
      : shape(std::move(sizes)), steps(steps_for(order)), values(std::move(given)), buffer(image_of(values)) {
    if (shape.size() > 2)
      CHECK_CUDA(cudnnSetTensorNdDescriptor(layout, kType<T>, shape.size(), shape.data(), steps.data()));
  }
  explicit Tensor(const Shape& sizes, Order order = Nchw, double scale = 1)
      : Tensor(sizes, order, random_values(sizes, scale)) {}

  T* data() const { return buffer; }

  Values read() const {
    const std::vector<T> image = buffer.read();
    return values_of(values.size(), [&](size_t i) { return static_cast<Wide<T>>(image[offset_of(i)]); });
  }

  // Within T's rounding, relative to the largest value. The gaps must be as they were.
  void expect(const char* label, const Values& wanted) const {
    double largest = 1;
    for (const double value : wanted) largest = std::max(largest, std::abs(value));
    const double tolerance = largest * (sizeof(T) == 8                ? 1e-7
                                        : sizeof(T) == 4              ? 2e-5
                                        : kType<T> == CUDNN_DATA_HALF ? 4e-3
                                                                      : 3e-2);
    const std::vector<T> got = buffer.read(), image = image_of(wanted);
    for (size_t i = 0; i < got.size(); ++i) {
      const double a = static_cast<Wide<T>>(got[i]), b = static_cast<Wide<T>>(image[i]);
      if (!(std::abs(a - b) <= tolerance) && !(std::isnan(a) && std::isnan(b)))
        return report("%s, of type %d: stored element %zu is %g, expected %g", label, kType<T>, i, a, b);
    }
  }

  const Shape shape, steps;
  const Values values;  // at the start
  const Buffer<T> buffer;
  const Owned<cudnnTensorDescriptor_t> layout{cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor};

 private:
  Shape steps_for(Order order) const {
    Shape result(shape.size());
    int step = order == Nhwc ? shape[1] : 1;
    for (size_t d = shape.size(); d-- > 0;) {
      result[d] = order == Nhwc && d == 1 ? 1 : step;
      if (order != Nhwc || d != 1) step = step * shape[d] + (order == Padded ? 1 : 0);
    }
    return result;
  }

  size_t offset_of(int index) const {
    size_t offset = 0;
    for (size_t d = shape.size(); d-- > 0; index /= shape[d]) offset += index % shape[d] * steps[d];
    return offset;
  }

  std::vector<T> image_of(const Values& given) const {
    std::vector<T> image(offset_of(given.size() - 1) + 3, static_cast<T>(NAN));
    for (size_t i = 0; i < given.size(); ++i)
      image[offset_of(i)] = static_cast<T>(static_cast<Wide<T>>(given[i]));
    return image;
  }
};

// A tensor as the two arguments of a call.
#define ARGUMENT(tensor) (tensor).layout, (tensor).data()

// A case for each order in floats, and for one in each other type.
#define TENSOR_CASE(name)                                              \
  template <typename T>                                                \
  void name(Order order);                                              \
  TEST_CASE(name) {                                                    \
    for (const Order order : {Nchw, Nhwc, Padded}) name<float>(order); \
    name<double>(Nchw);                                                \
    name<__half>(Nhwc);                                                \
    name<__nv_bfloat16>(Nchw);                                         \
  }                                                                    \
  template <typename T>                                                \
  void name(Order order)
