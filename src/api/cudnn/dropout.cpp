#include "api/cudnn/dropout.h"

namespace anywarp::cudnn {

void get_state_bytes(const Handle& /*handle*/, size_t* bytes) { required(bytes) = sizeof(DropoutState); }

void get_mask_bytes(const Layout& x_layout, size_t* bytes) { required(bytes) = x_layout->checked().count(); }

void restore_dropout(const Dropper& dropout, const Handle& /*handle*/, float rate, void* states, size_t bytes,
                     unsigned long long seed) {
  if (!(rate >= 0 && rate <= 1))
    reject(CUDA_ERROR_INVALID_VALUE, "the rate is {}, and must be from 0 to 1", rate);
  if (states != nullptr && bytes < sizeof(DropoutState))
    library::refuse(CUDNN_STATUS_INVALID_VALUE, "the states need {} bytes, not {}", sizeof(DropoutState),
                    bytes);
  *dropout = {{}, rate, states != nullptr ? static_cast<DropoutState*>(states) : dropout->state, seed};
}

void set_dropout(const Dropper& dropout, const Handle& handle, float rate, void* states, size_t bytes,
                 unsigned long long seed) {
  restore_dropout(dropout, handle, rate, states, bytes, seed);
  if (states != nullptr) handle->queue().upload(dropout->state, {DropoutState{seed, 0}});
}

void get_dropout(const Dropper& dropout, const Handle& /*handle*/, float* rate, void** states,
                 unsigned long long* seed) {
  required(rate) = dropout->rate;
  required(states) = dropout->state;
  required(seed) = dropout->seed;
}

void DropoutSettings::draw(const Queue& queue, void* mask, Size count) const {
  if (rate == 0) return;
  if (state == nullptr) api::reject_null("the dropout's array of states");
  const Mask work = {narrow(count), rate, state, static_cast<int8_t*>(mask)};
  launch(queue, "draw_mask", CUDA_R_32F, count, work);
  launch(queue, "count_mask", CUDA_R_32F, 1, work);
}

void DropoutSettings::apply(const Queue& queue, void* mask, const Tensor& input, const Tensor& output) const {
  if (rate == 0) return blend(queue, input, output);
  const Scalar gain = Scalar::of(rate < 1 ? 1 / (1 - static_cast<double>(rate)) : 0);
  run(queue, {Pointwise::Binary, Function::Keep}, {gain}, output,
      {input, Tensor::packed(CUDA_R_8I, input.shape()).at(mask)});
}

}  // namespace anywarp::cudnn
