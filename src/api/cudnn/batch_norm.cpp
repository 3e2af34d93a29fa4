#include "api/cudnn/batch_norm.h"

namespace anywarp::cudnn {
namespace {

Tensor parameters_for(const Tensor& x, cudnnBatchNormMode_t mode) {
  check_choice(mode, CUDNN_BATCHNORM_PER_ACTIVATION, CUDNN_BATCHNORM_SPATIAL_PERSISTENT, "mode");
  check_at_least(x.rank, 2, "the rank");
  Tensor shape = x;
  for (int d = 0; d < x.rank; ++d)
    shape.sizes[d] = d == 1 || (d > 1 && mode == CUDNN_BATCHNORM_PER_ACTIVATION) ? x.sizes[d] : 1;
  return Tensor::packed(x.compute(), shape.shape());
}

// The steps of one call, for tensors shaped as `x`. A channel is whatever has its own parameters.
class Channels {
 public:
  Channels(const Handle& handle, cudnnBatchNormMode_t mode, const Tensor& x, const Tensor& given)
      : queue(handle->queue()),
        layout_(parameters_for(x, mode)),
        count_(narrow(layout_.count())),
        size_(narrow(x.count() / count_)),
        room_(queue, 5 * layout_.bytes()) {
    check_same_shape(layout_, given);
    std::byte* next = room_.data();
    for (void** array : {&terms.mean, &terms.inverse, &terms.factor, &terms.shift, &terms.slope})
      *array = std::exchange(next, next + layout_.bytes());
    terms.count = count_;
    terms.size = Scalar::of(size_);
  }

  // Rejects parameters that are not packed in the type that is computed in.
  void check_parameters(const Tensor& given, std::initializer_list<const void*> arrays, double epsilon) {
    if (given.format != layout_.format || !given.has_steps_of(layout_))
      reject(CUDA_ERROR_INVALID_VALUE,
             "the parameters must be described as cudnnDeriveBNTensorDescriptor does");
    if (std::ranges::count(arrays, nullptr) != 0) api::reject_null("an array of parameters");
    if (!(epsilon >= 0)) reject(CUDA_ERROR_INVALID_VALUE, "epsilon is {}, and may not be negative", epsilon);
    terms.epsilon = Scalar::of(epsilon);
  }

  Tensor at(const void* array) const { return layout_.at(array); }

  void finish(ChannelTerms::Step step) {
    terms.step = step;
    launch(queue, "find_channel_terms", layout_.format, count_, terms);
  }

  // Finishes the step from the sums of a, and of a * (x - mean).
  void sum(ChannelTerms::Step step, const Tensor& x, const Tensor* a = nullptr) {
    std::optional<Packed> x_copy, a_copy;
    ChannelSums work = {a != nullptr ? planes_of(*a, a_copy) : Planes{},
                        planes_of(x, x_copy),
                        step == ChannelTerms::Mean ? nullptr : terms.mean,
                        nullptr,
                        narrow(x.sizes[0]),
                        count_,
                        narrow(size_ / x.sizes[0]),
                        0};
    const bool is_across = work.x.channel_step == 1;
    const auto is_dense = [&](const Planes& planes) {
      return planes.format == CUDA_R_32F && (is_across ? planes.channel_step : planes.step) == 1;
    };
    work.parts = is_across ? std::min<Size>(divide_up(size_, 64), 256)
                           : std::clamp<Size>(size_ / 2048, 1, std::min<Size>(work.samples, 64));
    const library::Scratch sums(queue, 2 * work.parts * layout_.bytes());
    terms.sums = work.sums = sums.data();
    terms.parts = work.parts;
    const std::string name =
        fmt::format("sum_{}{}", is_across ? "across" : "along",
                    is_dense(work.x) && (a == nullptr || is_dense(work.a)) ? "_dense" : "");
    launch(queue, name, layout_.format, (is_across ? divide_up(count_, 32) : count_) * work.parts * 32, work);
    finish(step);
  }

  // The variance is summed about the mean, in a second pass, which keeps its precision.
  void measure(const Tensor& x) {
    sum(ChannelTerms::Mean, x);
    sum(ChannelTerms::Training, x);
  }

  void normalise(const Tensor& x, const void* bias, const Tensor& y, const Factors& factors) const {
    run(queue, {Pointwise::Normalise}, factors, y, {x, at(terms.mean), at(terms.factor), at(bias)});
  }

  const Queue queue;
  ChannelTerms terms = {};

 private:
  Planes planes_of(Tensor tensor, std::optional<Packed>& copy) const {
    const bool is_spatial = count_ == tensor.sizes[1];
    const bool is_last = is_spatial && tensor.has_channels_last();
    if (!tensor.slice(0, 0, 1).has_steps_of(Tensor::packed(tensor.format, tensor.shape(), is_last)))
      tensor = copy.emplace(queue, tensor, is_last).tensor;
    return {tensor.data, tensor.format, tensor.steps[0], is_last || !is_spatial ? 1 : tensor.count(2),
            is_last ? Size{count_} : 1};
  }

  const Tensor layout_;
  const uint32_t count_, size_;
  const library::Scratch room_;
};

void check_alone(cudnnBatchNormOps_t ops) {
  if (ops != CUDNN_BATCHNORM_OPS_BN)
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "the only operation is CUDNN_BATCHNORM_OPS_BN; call the activation afterwards");
}

void check_pair(const void* one, const void* other, const char* what) {
  if ((one == nullptr) != (other == nullptr))
    reject(CUDA_ERROR_INVALID_VALUE, "only one of the {} statistics is null", what);
}

}  // namespace

void derive_parameters(const Layout& parameter_layout, const Layout& x_layout, cudnnBatchNormMode_t mode) {
  parameter_layout->tensor = parameters_for(x_layout->checked(), mode);
}

void normalise(const Handle& handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
               const Layout& x_layout, const void* x, const Layout& y_layout, const void* y,
               const Layout& parameter_layout, const void* scale, const void* bias, const void* mean,
               const void* variance, double epsilon) {
  const Tensor input = x_layout->at(x, "x"), output = y_layout->at(y, "y");
  check_same_shape(input, output);
  Channels channels(handle, mode, input, parameter_layout->checked());
  channels.check_parameters(parameter_layout->tensor, {scale, bias, mean, variance}, epsilon);
  channels.terms.scale = scale;
  channels.terms.mean = const_cast<void*>(mean);
  channels.terms.running_variance = const_cast<void*>(variance);
  channels.finish(ChannelTerms::Inference);
  channels.normalise(input, bias, output, factors_for(output, alpha, beta));
}

void normalise_batch(const Handle& handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
                     const Layout& x_layout, const void* x, const Layout& y_layout, const void* y,
                     const Layout& parameter_layout, const void* scale, const void* bias, double momentum,
                     void* running_mean, void* running_variance, double epsilon, void* saved_mean,
                     void* saved_inverse) {
  const Tensor input = x_layout->at(x, "x"), output = y_layout->at(y, "y");
  check_same_shape(input, output);
  check_pair(running_mean, running_variance, "running");
  check_pair(saved_mean, saved_inverse, "saved");
  const Factors factors = factors_for(output, alpha, beta);
  Channels channels(handle, mode, input, parameter_layout->checked());
  channels.check_parameters(parameter_layout->tensor, {scale, bias}, epsilon);
  ChannelTerms& terms = channels.terms;
  terms.scale = scale;
  terms.momentum = Scalar::of(momentum);
  terms.running_mean = running_mean, terms.running_variance = running_variance;
  if (saved_mean != nullptr) terms.mean = saved_mean, terms.inverse = saved_inverse;
  channels.measure(input);
  channels.normalise(input, bias, output, factors);
}

void normalise_batch_ex(const Handle& handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
                        const void* alpha, const void* beta, const Layout& x_layout, const void* x,
                        Unused /*z_layout*/, Unused /*z*/, const Layout& y_layout, const void* y,
                        const Layout& parameter_layout, const void* scale, const void* bias, double momentum,
                        void* running_mean, void* running_variance, double epsilon, void* saved_mean,
                        void* saved_inverse, Unused /*activation*/, Unused /*work*/, Unused /*work_bytes*/,
                        Unused /*reserve*/, Unused /*reserve_bytes*/) {
  check_alone(ops);
  normalise_batch(handle, mode, alpha, beta, x_layout, x, y_layout, y, parameter_layout, scale, bias,
                  momentum, running_mean, running_variance, epsilon, saved_mean, saved_inverse);
}

void normalise_backward(const Handle& handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
                        const void* parameter_alpha, const void* parameter_beta, const Layout& x_layout,
                        const void* x, const Layout& dy_layout, const void* dy, const Layout& dx_layout,
                        const void* dx, const Layout& parameter_layout, const void* scale, void* dscale,
                        void* dbias, double epsilon, const void* saved_mean, const void* saved_inverse) {
  const Tensor input = x_layout->at(x, "x"), gradient = dy_layout->at(dy, "dy"),
               output = dx_layout->at(dx, "dx");
  check_same_shape(input, output);
  check_same_shape(gradient, output);
  check_pair(saved_mean, saved_inverse, "saved");
  const Factors factors = factors_for(output, alpha, beta),
                for_parameters = factors_for(output, parameter_alpha, parameter_beta);
  Channels channels(handle, mode, input, parameter_layout->checked());
  channels.check_parameters(parameter_layout->tensor, {scale, dscale, dbias}, epsilon);
  ChannelTerms& terms = channels.terms;
  terms.scale = scale;
  if (saved_mean != nullptr) {
    terms.mean = const_cast<void*>(saved_mean), terms.inverse = const_cast<void*>(saved_inverse);
  } else {
    channels.measure(input);
  }
  terms.dscale = dscale, terms.dbias = dbias;
  terms.alpha = for_parameters.alpha, terms.beta = for_parameters.beta;
  channels.sum(ChannelTerms::Backward, input, &gradient);
  run(channels.queue, {Pointwise::NormaliseBack}, factors, output,
      {input, gradient, channels.at(terms.mean), channels.at(terms.factor), channels.at(terms.shift),
       channels.at(terms.slope)});
}

void normalise_backward_ex(const Handle& handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
                           const void* alpha, const void* beta, const void* parameter_alpha,
                           const void* parameter_beta, const Layout& x_layout, const void* x,
                           Unused /*y_layout*/, Unused /*y*/, const Layout& dy_layout, const void* dy,
                           Unused /*dz_layout*/, Unused /*dz*/, const Layout& dx_layout, const void* dx,
                           const Layout& parameter_layout, const void* scale, Unused /*bias*/, void* dscale,
                           void* dbias, double epsilon, const void* saved_mean, const void* saved_inverse,
                           Unused /*activation*/, Unused /*work*/, Unused /*work_bytes*/, Unused /*reserve*/,
                           Unused /*reserve_bytes*/) {
  check_alone(ops);
  normalise_backward(handle, mode, alpha, beta, parameter_alpha, parameter_beta, x_layout, x, dy_layout, dy,
                     dx_layout, dx, parameter_layout, scale, dscale, dbias, epsilon, saved_mean,
                     saved_inverse);
}

void bias_backward(const Handle& handle, const void* alpha, const Layout& dy_layout, const void* dy,
                   const void* beta, const Layout& db_layout, const void* db) {
  const Tensor gradient = dy_layout->at(dy, "dy"), output = db_layout->at(db, "db");
  Channels channels(handle, CUDNN_BATCHNORM_SPATIAL, gradient, output);
  channels.terms.size = Scalar::of(1);
  channels.sum(ChannelTerms::Mean, gradient);
  blend(channels.queue, channels.at(channels.terms.mean), output, factors_for(output, alpha, beta));
}

}  // namespace anywarp::cudnn
