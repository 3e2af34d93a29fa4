#pragma once

#include <cudnn.h>

#include "api/cudnn/pointwise.h"
#include "api/library/handles.h"

// The handle, and the descriptors of tensors and filters.
namespace anywarp::cudnn {

using library::check_at_least;
using library::check_choice;
using library::kGet;
using library::Unused;

struct Descriptor {
  static constexpr const char* kNoun = "descriptor";
  static constexpr cudnnStatus_t kBadHandle = CUDNN_STATUS_BAD_PARAM;
};

struct Settings : Descriptor {
  static constexpr const char* kNoun = "cuDNN handle";

  Queue queue() const { return Queue(stream); }

  cudaStream_t stream = nullptr;
};

struct TensorSettings : Descriptor {
  // These reject a descriptor that is not set, and a null address.
  const Tensor& checked() const;
  Tensor at(const void* data, const char* name) const;

  Tensor tensor;
};

using Handle = library::Handle<cudnnHandle_t, Settings>;
using Layout = library::Handle<cudnnTensorDescriptor_t, TensorSettings>;
struct FilterSettings : TensorSettings {
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
};
using Filter = library::Handle<cudnnFilterDescriptor_t, FilterSettings>;

void get_property(libraryPropertyType property, int* value);
void create(cudnnHandle_t* handle);
void set_stream(const Handle& handle, cudaStream_t stream);

Type format_of(cudnnDataType_t type);
Tensor strided(cudnnDataType_t type, std::span<const Size> sizes, std::span<const Size> steps);
// A host number, which is a double for a tensor of doubles and otherwise a float.
Scalar factor_for(const Tensor& tensor, const void* value, const char* name);
Factors factors_for(const Tensor& tensor, const void* alpha, const void* beta);
// Writes each size of a tensor of that rank to its place.
void give_sizes(const Tensor& tensor, int rank, int* sizes);
void give_sizes(const Tensor& tensor, const std::array<int*, 4>& places);

void set_strided(const Layout& layout, cudnnDataType_t type, int rank, const int* sizes, const int* strides);
void set_tensor(const Layout& layout, cudnnTensorFormat_t format, cudnnDataType_t type, int rank,
                const int* sizes);
void set_tensor_4d(const Layout& layout, cudnnTensorFormat_t format, cudnnDataType_t type, int n, int c,
                   int h, int w);
void set_strided_4d(const Layout& layout, cudnnDataType_t type, int n, int c, int h, int w, int n_stride,
                    int c_stride, int h_stride, int w_stride);
void get_tensor(const Layout& layout, int room, cudnnDataType_t* type, int* rank, int* sizes, int* strides);
void get_tensor_4d(const Layout& layout, cudnnDataType_t* type, int* n, int* c, int* h, int* w, int* n_stride,
                   int* c_stride, int* h_stride, int* w_stride);
void set_filter(const Filter& filter, cudnnDataType_t type, cudnnTensorFormat_t format, int rank,
                const int* sizes);
void set_filter_4d(const Filter& filter, cudnnDataType_t type, cudnnTensorFormat_t format, int k, int c,
                   int h, int w);
void get_filter(const Filter& filter, int room, cudnnDataType_t* type, cudnnTensorFormat_t* format, int* rank,
                int* sizes);
void get_filter_4d(const Filter& filter, cudnnDataType_t* type, cudnnTensorFormat_t* format, int* k, int* c,
                   int* h, int* w);

template <typename Described>
void get_bytes(const Described& descriptor, size_t* bytes) {
  required(bytes) = descriptor->checked().bytes();
}

// The routines allocate what they need in stream order.
inline constexpr auto kNoWorkspace = [](const Handle& /*handle*/, auto... arguments) {
  required(std::get<sizeof...(arguments) - 1>(std::tuple(arguments...))) = 0;
};

}  // namespace anywarp::cudnn
