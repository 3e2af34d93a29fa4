#pragma once

#include "api/cudnn/convolution_api.h"

// Pooling, by the largest or by the mean.
namespace anywarp::cudnn {

struct PoolingSettings : Descriptor {
  Tensor output_for(const Tensor& x) const { return sliding.output_for(x, size, x.sizes[1]); }

  Sliding sliding;
  std::vector<Size> size;
  cudnnPoolingMode_t mode = CUDNN_POOLING_MAX;
  bool keeps_nan = false;
};
using Pooler = library::Handle<cudnnPoolingDescriptor_t, PoolingSettings>;

void set_pooling(const Pooler& pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nans, int rank,
                 const int* window, const int* pads, const int* strides);
void set_pooling_2d(const Pooler& pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nans, int height,
                    int width, int pad_h, int pad_w, int stride_h, int stride_w);
void get_pooled_sizes(const Pooler& pooling, const Layout& x, int rank, int* sizes);
void get_pooled_sizes_2d(const Pooler& pooling, const Layout& x, int* n, int* c, int* h, int* w);
void pooling_forward(const Handle& handle, const Pooler& pooling, const void* alpha, const Layout& x_layout,
                     const void* x, const void* beta, const Layout& y_layout, const void* y);
// A mean needs no x.
void pooling_backward(const Handle& handle, const Pooler& pooling, const void* alpha, Unused y_layout,
                      Unused y, const Layout& dy_layout, const void* dy, cudnnTensorDescriptor_t x_layout,
                      const void* x, const void* beta, const Layout& dx_layout, const void* dx);

}  // namespace anywarp::cudnn
