#pragma once

#include "api/cudnn/descriptors.h"

// Dropout. Its state is a seed and a count of calls, in the program's device memory.
namespace anywarp::cudnn {

struct DropoutSettings : Descriptor {
  // A mask has a byte for each element, in the order of their indices.
  void draw(const Queue& queue, void* mask, Size count) const;
  void apply(const Queue& queue, void* mask, const Tensor& input, const Tensor& output) const;

  float rate = 0;
  DropoutState* state = nullptr;
  unsigned long long seed = 0;
};
using Dropper = library::Handle<cudnnDropoutDescriptor_t, DropoutSettings>;

void get_state_bytes(const Handle& handle, size_t* bytes);
void get_mask_bytes(const Layout& x_layout, size_t* bytes);
void restore_dropout(const Dropper& dropout, const Handle& handle, float rate, void* states, size_t bytes,
                     unsigned long long seed);
void set_dropout(const Dropper& dropout, const Handle& handle, float rate, void* states, size_t bytes,
                 unsigned long long seed);
void get_dropout(const Dropper& dropout, const Handle& handle, float* rate, void** states,
                 unsigned long long* seed);

template <bool kDraws>
void apply_dropout(const Handle& handle, const Dropper& dropout, const Layout& x_layout, const void* x,
                   const Layout& y_layout, void* y, void* mask, size_t mask_bytes) {
  const Tensor input = x_layout->at(x, "the input"), output = y_layout->at(y, "the output");
  check_same_shape(input, output);
  check_at_least(mask != nullptr ? mask_bytes : 0, input.count(), "the size of the reserve space");
  const Queue queue = handle->queue();
  if (kDraws) dropout->draw(queue, mask, input.count());
  dropout->apply(queue, mask, input, output);
}

}  // namespace anywarp::cudnn
