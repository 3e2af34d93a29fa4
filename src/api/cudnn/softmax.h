#pragma once

#include "api/cudnn/descriptors.h"

// Softmax over the channels, or over all of a sample.
namespace anywarp::cudnn {

void softmax_forward(const Handle& handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                     const void* alpha, const Layout& x_layout, const void* x, const void* beta,
                     const Layout& y_layout, const void* y);
void softmax_backward(const Handle& handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                      const void* alpha, const Layout& y_layout, const void* y, const Layout& dy_layout,
                      const void* dy, const void* beta, const Layout& dx_layout, const void* dx);

}  // namespace anywarp::cudnn
