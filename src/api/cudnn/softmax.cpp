#include "api/cudnn/softmax.h"

namespace anywarp::cudnn {
namespace {

void run_softmax(const Handle& handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                 const Tensor& input, const Tensor* dy, const Tensor& output, const Factors& factors) {
  check_choice(algorithm, CUDNN_SOFTMAX_FAST, CUDNN_SOFTMAX_LOG, "algorithm");
  const Size inner = blas::is_second_choice(mode, "mode") ? input.count(2) : 1,
             length = narrow(input.count()) / input.sizes[0] / inner;
  check_same_shape(input, output);
  if (dy != nullptr) check_same_shape(*dy, output);
  const Queue queue = handle->queue();
  const Packed from(queue, input), to(queue, output, factors);
  std::optional<Packed> gradient;
  const Softmax work = {narrow(input.count() / length),
                        narrow(length),
                        narrow(inner),
                        algorithm == CUDNN_SOFTMAX_LOG,
                        from.tensor.data,
                        dy != nullptr ? gradient.emplace(queue, *dy).tensor.data : nullptr,
                        to.tensor.data};
  launch(queue, "softmax", output.compute(), Size{work.count} * 32, work);
  to.finish();
}

}  // namespace

void softmax_forward(const Handle& handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                     const void* alpha, const Layout& x_layout, const void* x, const void* beta,
                     const Layout& y_layout, const void* y) {
  const Tensor input = x_layout->at(x, "x"), output = y_layout->at(y, "y");
  run_softmax(handle, algorithm, mode, input, nullptr, output, factors_for(output, alpha, beta));
}

void softmax_backward(const Handle& handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                      const void* alpha, const Layout& y_layout, const void* y, const Layout& dy_layout,
                      const void* dy, const void* beta, const Layout& dx_layout, const void* dx) {
  const Tensor result = y_layout->at(y, "y"), gradient = dy_layout->at(dy, "dy"),
               output = dx_layout->at(dx, "dx");
  run_softmax(handle, algorithm, mode, result, &gradient, output, factors_for(output, alpha, beta));
}

}  // namespace anywarp::cudnn
