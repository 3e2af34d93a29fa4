#pragma once

#include "cudnn/tensors.h"

// The sums that define a convolution and its two gradients.
struct Geometry {
  Shape y_shape() const {
    Shape y = {x[0], w[0]};
    for (size_t d = 0; d < pads.size(); ++d)
      y.push_back((x[d + 2] + pads[d] + after(d) - (w[d + 2] - 1) * dilations[d] - 1) / strides[d] + 1);
    return y;
  }
  int after(size_t d) const { return pads[d] + extra_after; }

  // Calls visit(x index, w index, y index) for each product.
  template <typename Visit>
  void for_each_product(Visit visit) const {
    const Shape y = y_shape();
    const int depth = count_of(w, 1), groups = x[1] / w[1];
    std::vector<Shape> taps(depth);
    for (int k = 0; k < depth; ++k) taps[k] = place_of(k, w);
    for (int out = 0; out < count_of(y); ++out) {
      const Shape place = place_of(out, y);
      for (int k = 0; k < depth; ++k) {
        int in = place[0] * x[1] + place[1] / (w[0] / groups) * w[1] + taps[k][1];
        for (size_t d = 2; d < x.size() && in >= 0; ++d) {
          const int at = place[d] * strides[d - 2] - pads[d - 2] +
                         (flips ? w[d] - 1 - taps[k][d] : taps[k][d]) * dilations[d - 2];
          in = at >= 0 && at < x[d] ? in * x[d] + at : -1;
        }
        if (in >= 0) visit(in, place[1] * depth + k, out);
      }
    }
  }

  struct Sums {
    Values y, dx, dw;
  };
  Sums sums(const Values& input, const Values& weights, const Values& dy) const {
    Sums all = {Values(dy.size()), Values(input.size()), Values(weights.size())};
    for_each_product([&](int i, int k, int o) {
      all.y[o] += input[i] * weights[k];
      all.dx[i] += dy[o] * weights[k];
      all.dw[k] += dy[o] * input[i];
    });
    return all;
  }

  Shape x, w, pads, strides, dilations;
  bool flips = false;
  int extra_after = 0;
};

// relu(2 * sums + 3 * z + bias)
template <typename T>
Values fused(const Values& sums, const Tensor<T>& z, const Tensor<T>& bias) {
  return values_of(sums.size(), [&](size_t i) {
    return std::max(2 * sums[i] + 3 * z.values[i] + bias.values[place_of(i, z.shape)[1]], 0.0);
  });
}
