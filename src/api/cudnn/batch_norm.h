#pragma once

#include "api/cudnn/descriptors.h"

// Batch normalisation, and the gradient of a bias: what needs sums over each channel.
namespace anywarp::cudnn {

void derive_parameters(const Layout& parameter_layout, const Layout& x_layout, cudnnBatchNormMode_t mode);
void normalise(const Handle& handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
               const Layout& x_layout, const void* x, const Layout& y_layout, const void* y,
               const Layout& parameter_layout, const void* scale, const void* bias, const void* mean,
               const void* variance, double epsilon);
void normalise_batch(const Handle& handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
                     const Layout& x_layout, const void* x, const Layout& y_layout, const void* y,
                     const Layout& parameter_layout, const void* scale, const void* bias, double momentum,
                     void* running_mean, void* running_variance, double epsilon, void* saved_mean,
                     void* saved_inverse);
void normalise_batch_ex(const Handle& handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
                        const void* alpha, const void* beta, const Layout& x_layout, const void* x,
                        Unused z_layout, Unused z, const Layout& y_layout, const void* y,
                        const Layout& parameter_layout, const void* scale, const void* bias, double momentum,
                        void* running_mean, void* running_variance, double epsilon, void* saved_mean,
                        void* saved_inverse, Unused activation, Unused work, Unused work_bytes,
                        Unused reserve, Unused reserve_bytes);
void normalise_backward(const Handle& handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
                        const void* parameter_alpha, const void* parameter_beta, const Layout& x_layout,
                        const void* x, const Layout& dy_layout, const void* dy, const Layout& dx_layout,
                        const void* dx, const Layout& parameter_layout, const void* scale, void* dscale,
                        void* dbias, double epsilon, const void* saved_mean, const void* saved_inverse);
void normalise_backward_ex(const Handle& handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
                           const void* alpha, const void* beta, const void* parameter_alpha,
                           const void* parameter_beta, const Layout& x_layout, const void* x, Unused y_layout,
                           Unused y, const Layout& dy_layout, const void* dy, Unused dz_layout, Unused dz,
                           const Layout& dx_layout, const void* dx, const Layout& parameter_layout,
                           const void* scale, Unused bias, void* dscale, void* dbias, double epsilon,
                           const void* saved_mean, const void* saved_inverse, Unused activation, Unused work,
                           Unused work_bytes, Unused reserve, Unused reserve_bytes);
void bias_backward(const Handle& handle, const void* alpha, const Layout& dy_layout, const void* dy,
                   const void* beta, const Layout& db_layout, const void* db);

}  // namespace anywarp::cudnn
