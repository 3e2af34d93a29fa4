#include "api/cudnn/elementwise.h"

#include <cmath>

namespace anywarp::cudnn {

bool keeps_nan(cudnnNanPropagation_t nans) { return blas::is_second_choice(nans, "choice for NaNs"); }

void add_tensor(const Handle& handle, const void* alpha, const Layout& x_layout, const void* x,
                const void* beta, const Layout& y_layout, const void* y) {
  const Tensor input = x_layout->at(x, "x"), output = y_layout->at(y, "y");
  blend(handle->queue(), input, output, factors_for(output, alpha, beta));
}

void transform_tensor(const Handle& handle, const void* alpha, const Layout& x_layout, const void* x,
                      const void* beta, const Layout& y_layout, const void* y) {
  check_same_shape(x_layout->checked(), y_layout->checked());
  add_tensor(handle, alpha, x_layout, x, beta, y_layout, y);
}

void fill_tensor(const Handle& handle, const Layout& y_layout, const void* y, const void* value) {
  const Tensor output = y_layout->at(y, "y");
  const Scalar number = blas::host_scalar(value, output.format, "the value");
  const Queue queue = handle->queue();
  clear(queue, output);
  run(queue, {Pointwise::Binary, Function::Complement}, {number}, output, {output, output});
}

void scale_tensor(const Handle& handle, const Layout& y_layout, const void* y, const void* alpha) {
  const Tensor output = y_layout->at(y, "y");
  blend(handle->queue(), output, output, {factor_for(output, alpha, "alpha")});
}

void set_operation(const TensorOp& operation, cudnnOpTensorOp_t op, cudnnDataType_t compute,
                   cudnnNanPropagation_t nans) {
  using enum Function;
  constexpr Function kFunctions[] = {Add, Multiply, Least, Greatest, Root, Complement};
  check_choice(op, CUDNN_OP_TENSOR_ADD, CUDNN_OP_TENSOR_NOT, "operation");
  format_of(compute);
  operation->work = {Pointwise::Binary, kFunctions[op], keeps_nan(nans)};
}

void combine_tensors(const Handle& handle, const TensorOp& operation, const void* alpha1,
                     const Layout& a_layout, const void* a, const void* alpha2,
                     cudnnTensorDescriptor_t b_layout, const void* b, const void* beta,
                     const Layout& c_layout, const void* c) {
  const Tensor first = a_layout->at(a, "a"), output = c_layout->at(c, "c");
  check_same_shape(first, output);
  Pointwise work = operation->work;
  const bool is_unary = work.function == Function::Root || work.function == Function::Complement;
  work.k[0] = factor_for(output, alpha1, "alpha1");
  if (!is_unary) work.k[1] = factor_for(output, alpha2, "alpha2");
  run(handle->queue(), work, {.beta = factor_for(output, beta, "beta")}, output,
      {first, is_unary ? first : Layout(b_layout)->at(b, "b")});
}

void set_activation(const Activator& activation, cudnnActivationMode_t mode, cudnnNanPropagation_t nans,
                    double coefficient) {
  check_choice(mode, CUDNN_ACTIVATION_SIGMOID, CUDNN_ACTIVATION_SWISH, "activation");
  keeps_nan(nans);
  *activation = {{}, mode, nans, coefficient, activation->swish_beta};
}

void get_activation(const Activator& activation, cudnnActivationMode_t* mode, cudnnNanPropagation_t* nans,
                    double* coefficient) {
  required(mode) = activation->mode;
  required(nans) = activation->nans;
  required(coefficient) = activation->coefficient;
}

void set_swish_beta(const Activator& activation, double beta) { activation->swish_beta = beta; }

void activation_forward(const Handle& handle, const Activator& activation, const void* alpha,
                        const Layout& x_layout, const void* x, const void* beta, const Layout& y_layout,
                        const void* y) {
  const Tensor input = x_layout->at(x, "x"), output = y_layout->at(y, "y");
  check_same_shape(input, output);
  run(handle->queue(), activation->work(), factors_for(output, alpha, beta), output, {input});
}

void activation_backward(const Handle& handle, const Activator& activation, const void* alpha,
                         const Layout& y_layout, const void* y, const Layout& dy_layout, const void* dy,
                         const Layout& x_layout, const void* x, const void* beta, const Layout& dx_layout,
                         const void* dx) {
  const Tensor result = y_layout->at(y, "y"), gradient = dy_layout->at(dy, "dy"),
               input = x_layout->at(x, "x"), output = dx_layout->at(dx, "dx");
  for (const Tensor* tensor : {&result, &gradient, &input}) check_same_shape(*tensor, output);
  Pointwise work = activation->work();
  work.family = Pointwise::ActivateBack;
  run(handle->queue(), work, factors_for(output, alpha, beta), output, {result, gradient, input});
}

Pointwise ActivationSettings::work() const {
  using enum Function;
  constexpr Function kFunctions[] = {Sigmoid, Relu, Tanh, Relu, Elu, Identity, Swish};
  const double first = mode == CUDNN_ACTIVATION_ELU     ? coefficient
                       : mode == CUDNN_ACTIVATION_SWISH ? swish_beta
                                                        : 0;
  const double ceiling = mode == CUDNN_ACTIVATION_CLIPPED_RELU ? coefficient : HUGE_VAL;
  return {
      Pointwise::Activate, kFunctions[mode], keeps_nan(nans), {Scalar::of(first), Scalar::of(ceiling), {}}};
}

}  // namespace anywarp::cudnn
