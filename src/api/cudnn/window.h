#pragma once

namespace anywarp::cudnn {

// How a filter or a pool slides over depth, height and width. A dimension that the data lack has size 1.
struct Window {
  int input[3] = {1, 1, 1}, output[3] = {1, 1, 1}, size[3] = {1, 1, 1};
  int stride[3] = {1, 1, 1}, dilation[3] = {1, 1, 1};
  int pad_before[3] = {}, pad_after[3] = {};
};

enum class Direction : int { Forward, BackwardData, BackwardFilter };

}  // namespace anywarp::cudnn
