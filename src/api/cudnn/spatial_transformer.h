#pragma once

#include "api/cudnn/descriptors.h"

// Affine grids and bilinear sampling. Coordinates -1 and 1 are the centres of the outer pixels.
namespace anywarp::cudnn {

// Its tensor has the shape of the sampler's output.
using Transformer = library::Handle<cudnnSpatialTransformerDescriptor_t, TensorSettings>;

void set_transformer(const Transformer& transformer, cudnnSamplerType_t sampler, cudnnDataType_t type,
                     int rank, const int* sizes);
void make_grid(const Handle& handle, const Transformer& transformer, const void* theta, void* grid);
void make_grid_backward(const Handle& handle, const Transformer& transformer, const void* dgrid,
                        void* dtheta);
void sample(const Handle& handle, const Transformer& transformer, const void* alpha, const Layout& x_layout,
            const void* x, const void* grid, const void* beta, const Layout& y_layout, const void* y);
void sample_backward(const Handle& handle, const Transformer& transformer, const void* alpha,
                     const Layout& x_layout, const void* x, const void* beta, const Layout& dx_layout,
                     const void* dx, const void* grid_alpha, const Layout& dy_layout, const void* dy,
                     const void* grid, const void* grid_beta, void* dgrid);

}  // namespace anywarp::cudnn
