#pragma once

#include <cstdint>

#include "api/cudnn/window.h"

// The table of the module that wraps oneDNN.
namespace anywarp::cudnn {

// A convolution of floats for one thread. It is compared as bytes, so it has no padding.
struct HostSlice {
  int64_t samples, groups, inputs, outputs;  // the last two are the channels of one group
  int64_t x_steps[5], w_steps[5], y_steps[5];
  Window window;
  Direction direction;
  int64_t spatial_rank;
};

struct Provider {
  // Returns null, or why it has failed.
  const char* (*convolve)(const HostSlice& slice, float* x, float* w, float* y);
};

}  // namespace anywarp::cudnn
