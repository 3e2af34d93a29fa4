#pragma once

#include "api/cudnn/dropout.h"

// A recurrent network's passes. They work on sequences of [step][sample][width] in the type that it is
// computed in, and keep everything that a later pass needs in one trace.
namespace anywarp::cudnn {

struct Network : Descriptor {
  // Where one direction of one layer has its weights, in elements. A part that it lacks is at -1.
  struct Weights {
    Size input = -1, recurrent = -1, projection = -1, input_bias = -1, recurrent_bias = -1;
  };

  Size gates() const { return cell == Cell::Lstm ? 4 : cell == Cell::Gru ? 3 : 1; }
  Size width_into(Size layer) const { return layer == 0 ? inputs : directions * outputs; }
  Type compute() const { return format == CUDA_R_64F ? format : CUDA_R_32F; }

  Cell cell = Cell::Relu;
  Type format = CUDA_R_32F;
  Size inputs = 0, hidden = 0, outputs = 0;  // the last two differ with a projection
  Size layers = 0, directions = 1;
  std::vector<Weights> weights;  // for each layer, and within it each direction
  Size weight_count = 0;
  DropoutSettings dropout;
};

class Trace {
 public:
  // With null memory, it only measures. Without training, it has no room for gradients.
  Trace(const Network& network, Size steps, Size samples, bool is_training, void* memory);

  size_t bytes() const { return bytes_; }
  const Tensor& input() const { return sequences_.front(); }
  const Tensor& output() const { return sequences_.back(); }

  // States are [layer and direction][sample][width], and one without data is zeros, or is not wanted.
  void forward(const Queue& queue, const int* lengths, const Tensor& weights, const Tensor& hx,
               const Tensor& cx, const Tensor& hy, const Tensor& cy) const;
  // Takes the output's gradient, which it overwrites, and gives the input's.
  void backward_data(const Queue& queue, const int* lengths, const Tensor& weights, const Tensor& dy,
                     const Tensor& dx, const Tensor& dhy, const Tensor& dcy, const Tensor& dhx,
                     const Tensor& dcx) const;
  // Adds to the gradient.
  void backward_weights(const Queue& queue, const Tensor& dweights) const;

 private:
  // One direction of one layer. The states have one step more: backward in time, the first is the last.
  struct Run {
    Size index, layer;
    bool is_reversed;
    Tensor gates, recurrent, hidden, h, c;
    Tensor dgates = {}, drecurrent = {}, doutput = {};
  };

  CellStep cell_step(const Run& run, Size step, const int* lengths) const;
  void run_forward(const Queue& queue, const Run& run, const int* lengths, const Tensor& weights) const;
  void run_backward(const Queue& queue, const Run& run, const int* lengths, const Tensor& weights,
                    const Tensor& dy, const Tensor& dh, const Tensor& dc) const;

  const Network& network_;
  const Size steps_, samples_;
  const bool drops_;
  size_t bytes_ = 0;
  std::vector<Tensor> sequences_;  // into each layer, and out of the last
  std::vector<Tensor> masks_;      // on the way into each layer but the first
  std::vector<Run> runs_;
};

}  // namespace anywarp::cudnn
