#pragma once

#include "api/cudnn/descriptors.h"

// Arithmetic on tensors, and activations.
namespace anywarp::cudnn {

struct OperationSettings : Descriptor {
  Pointwise work = {Pointwise::Binary, Function::Add};
};
using TensorOp = library::Handle<cudnnOpTensorDescriptor_t, OperationSettings>;

struct ActivationSettings : Descriptor {
  Pointwise work() const;

  cudnnActivationMode_t mode = CUDNN_ACTIVATION_SIGMOID;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
  double coefficient = 0, swish_beta = 1;
};
using Activator = library::Handle<cudnnActivationDescriptor_t, ActivationSettings>;

bool keeps_nan(cudnnNanPropagation_t nans);
void add_tensor(const Handle& handle, const void* alpha, const Layout& x_layout, const void* x,
                const void* beta, const Layout& y_layout, const void* y);
void transform_tensor(const Handle& handle, const void* alpha, const Layout& x_layout, const void* x,
                      const void* beta, const Layout& y_layout, const void* y);
void fill_tensor(const Handle& handle, const Layout& y_layout, const void* y, const void* value);
void scale_tensor(const Handle& handle, const Layout& y_layout, const void* y, const void* alpha);

void set_operation(const TensorOp& operation, cudnnOpTensorOp_t op, cudnnDataType_t compute,
                   cudnnNanPropagation_t nans);
void combine_tensors(const Handle& handle, const TensorOp& operation, const void* alpha1,
                     const Layout& a_layout, const void* a, const void* alpha2,
                     cudnnTensorDescriptor_t b_layout, const void* b, const void* beta,
                     const Layout& c_layout, const void* c);

void set_activation(const Activator& activation, cudnnActivationMode_t mode, cudnnNanPropagation_t nans,
                    double coefficient);
void get_activation(const Activator& activation, cudnnActivationMode_t* mode, cudnnNanPropagation_t* nans,
                    double* coefficient);
void set_swish_beta(const Activator& activation, double beta);
void activation_forward(const Handle& handle, const Activator& activation, const void* alpha,
                        const Layout& x_layout, const void* x, const void* beta, const Layout& y_layout,
                        const void* y);
void activation_backward(const Handle& handle, const Activator& activation, const void* alpha,
                         const Layout& y_layout, const void* y, const Layout& dy_layout, const void* dy,
                         const Layout& x_layout, const void* x, const void* beta, const Layout& dx_layout,
                         const void* dx);

}  // namespace anywarp::cudnn
