#include "api/cudnn/descriptors.h"

namespace anywarp::cudnn {
namespace {

constexpr std::pair<cudnnDataType_t, Type> kTypes[] = {{CUDNN_DATA_FLOAT, CUDA_R_32F},
                                                       {CUDNN_DATA_DOUBLE, CUDA_R_64F},
                                                       {CUDNN_DATA_HALF, CUDA_R_16F},
                                                       {CUDNN_DATA_BFLOAT16, CUDA_R_16BF}};

cudnnDataType_t type_of(const Tensor& tensor) {
  return std::ranges::find(kTypes, tensor.format, &std::pair<cudnnDataType_t, Type>::second)->first;
}

std::vector<Size> widened(const int* values, int rank, const char* name) {
  check_at_least(rank, 1, "the rank");
  if (rank > kMostRank)
    reject(CUDA_ERROR_NOT_SUPPORTED, "the rank is {}, and may be at most {}", rank, kMostRank);
  return {&required(values, name), values + rank};
}

Tensor formatted(cudnnTensorFormat_t format, cudnnDataType_t type, int rank, const int* sizes) {
  if (format == CUDNN_TENSOR_NCHW_VECT_C)
    reject(CUDA_ERROR_NOT_SUPPORTED, "vectors of channels are not supported");
  check_choice(format, CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC, "format");
  const std::vector<Size> shape = widened(sizes, rank, "the array of sizes");
  return Tensor::packed(strided(type, shape, std::vector<Size>(rank, 1)).format, shape,
                        format == CUDNN_TENSOR_NHWC && rank > 1);
}

void give_array(std::span<const Size> values, int room, int* array) {
  if (array != nullptr) std::copy_n(values.begin(), std::clamp<Size>(room, 0, values.size()), array);
}

}  // namespace

void get_property(libraryPropertyType property, int* value) {
  library::get_property(property, value, CUDNN_MAJOR, CUDNN_MINOR);
}

void create(cudnnHandle_t* handle) {
  library::open_device();
  Handle::create(handle);
}

void set_stream(const Handle& handle, cudaStream_t stream) { handle->stream = stream; }

Type format_of(cudnnDataType_t type) {
  for (const auto& [theirs, ours] : kTypes) {
    if (theirs == type) return ours;
  }
  reject(CUDA_ERROR_NOT_SUPPORTED, "type {} is not supported: only float, double, half and bfloat16 are",
         static_cast<int>(type));
}

Tensor strided(cudnnDataType_t type, std::span<const Size> sizes, std::span<const Size> steps) {
  Size total = 1;
  for (size_t d = 0; d < sizes.size(); ++d) {
    check_at_least(sizes[d], 1, "a size");
    check_at_least(steps[d], sizes[d] == 1 ? 0 : 1, "a stride");
    if (sizes[d] > INT32_MAX || std::max(total, steps[d]) > blas::kMostElements / sizes[d])
      reject(CUDA_ERROR_NOT_SUPPORTED, "the tensor is too large");
    total *= sizes[d];
  }
  Tensor tensor = Tensor::packed(format_of(type), sizes);
  std::ranges::copy(steps, tensor.steps.begin());
  return tensor;
}

Scalar factor_for(const Tensor& tensor, const void* value, const char* name) {
  return blas::host_scalar(value, tensor.compute(), name);
}

Factors factors_for(const Tensor& tensor, const void* alpha, const void* beta) {
  return {factor_for(tensor, alpha, "alpha"), factor_for(tensor, beta, "beta")};
}

void give_sizes(const Tensor& tensor, int rank, int* sizes) {
  if (tensor.rank != rank) reject(CUDA_ERROR_INVALID_VALUE, "the rank is {}, not {}", tensor.rank, rank);
  give_array(tensor.shape(), rank, &required(sizes));
}

void give_sizes(const Tensor& tensor, const std::array<int*, 4>& places) {
  int sizes[4];
  give_sizes(tensor, 4, sizes);
  for (int* place : places) required(place);
  for (int d = 0; d < 4; ++d) *places[d] = sizes[d];
}

void set_strided(const Layout& layout, cudnnDataType_t type, int rank, const int* sizes, const int* strides) {
  layout->tensor = strided(type, widened(sizes, rank, "the array of sizes"),
                           widened(strides, rank, "the array of strides"));
}

void set_tensor(const Layout& layout, cudnnTensorFormat_t format, cudnnDataType_t type, int rank,
                const int* sizes) {
  layout->tensor = formatted(format, type, rank, sizes);
}

void set_tensor_4d(const Layout& layout, cudnnTensorFormat_t format, cudnnDataType_t type, int n, int c,
                   int h, int w) {
  set_tensor(layout, format, type, 4, std::array{n, c, h, w}.data());
}

void set_strided_4d(const Layout& layout, cudnnDataType_t type, int n, int c, int h, int w, int n_stride,
                    int c_stride, int h_stride, int w_stride) {
  set_strided(layout, type, 4, std::array{n, c, h, w}.data(),
              std::array{n_stride, c_stride, h_stride, w_stride}.data());
}

void get_tensor(const Layout& layout, int room, cudnnDataType_t* type, int* rank, int* sizes, int* strides) {
  const Tensor& tensor = layout->tensor;
  required(type) = type_of(tensor);
  required(rank) = tensor.rank;
  give_array(tensor.shape(), room, sizes);
  give_array(std::span(tensor.steps).first(tensor.rank), room, strides);
}

void get_tensor_4d(const Layout& layout, cudnnDataType_t* type, int* n, int* c, int* h, int* w, int* n_stride,
                   int* c_stride, int* h_stride, int* w_stride) {
  Tensor tensor = layout->checked();
  give_sizes(tensor, {n, c, h, w});
  tensor.sizes = tensor.steps;
  give_sizes(tensor, {n_stride, c_stride, h_stride, w_stride});
  required(type) = type_of(tensor);
}

void set_filter(const Filter& filter, cudnnDataType_t type, cudnnTensorFormat_t format, int rank,
                const int* sizes) {
  filter->tensor = formatted(format, type, rank, sizes);
  filter->format = format;
}

void set_filter_4d(const Filter& filter, cudnnDataType_t type, cudnnTensorFormat_t format, int k, int c,
                   int h, int w) {
  set_filter(filter, type, format, 4, std::array{k, c, h, w}.data());
}

void get_filter(const Filter& filter, int room, cudnnDataType_t* type, cudnnTensorFormat_t* format, int* rank,
                int* sizes) {
  required(type) = type_of(filter->tensor);
  required(format) = filter->format;
  required(rank) = filter->tensor.rank;
  give_array(filter->tensor.shape(), room, sizes);
}

void get_filter_4d(const Filter& filter, cudnnDataType_t* type, cudnnTensorFormat_t* format, int* k, int* c,
                   int* h, int* w) {
  give_sizes(filter->checked(), {k, c, h, w});
  required(type) = type_of(filter->tensor);
  required(format) = filter->format;
}

const Tensor& TensorSettings::checked() const {
  if (tensor.rank == 0) reject(CUDA_ERROR_INVALID_VALUE, "the descriptor of a tensor has not been set");
  return tensor;
}

Tensor TensorSettings::at(const void* data, const char* name) const {
  if (data == nullptr) api::reject_null(name);
  return checked().at(data);
}

}  // namespace anywarp::cudnn
