#include "api/cudnn/rnn_passes.h"

namespace anywarp::cudnn {
namespace {

using blas::Matrix;

Tensor step_of(const Tensor& sequence, Size step) { return sequence.slice(0, step, 1); }

// A row for each step and sample.
Matrix rows_of(const Tensor& sequence) {
  return {.data = sequence.data, .row_step = sequence.steps[1], .column_step = 1, .format = sequence.format};
}

Matrix matrix_in(const Tensor& weights, Size offset, Size columns) {
  return {.data = weights.data,
          .offset = offset,
          .row_step = columns,
          .column_step = 1,
          .format = weights.format};
}

void multiply(const Queue& queue, blas::Shape shape, Size depth, const Matrix& a, const Matrix& b,
              const Matrix& d, bool adds) {
  blas::run(queue, blas::Product{blas::arithmetic_for(d.format), shape, depth, Scalar::of(1),
                                 Scalar::of(adds), a, b, d, d});
}

// output = input * matrix, or that is added.
void transform(const Queue& queue, const Tensor& input, const Matrix& matrix, const Tensor& output,
               bool adds = false) {
  multiply(queue, {output.sizes[0] * output.sizes[1], output.sizes[2]}, input.sizes[2], rows_of(input),
           matrix, rows_of(output), adds);
}

void load_state(const Queue& queue, const Tensor& states, Size index, const Tensor& ours) {
  states.data != nullptr ? blend(queue, step_of(states, index), ours) : queue.clear(ours.data, ours.bytes());
}

void store_state(const Queue& queue, const Tensor& ours, const Tensor& states, Size index) {
  if (states.data != nullptr) blend(queue, ours, step_of(states, index));
}

const Factors kAdd = {Scalar::of(1), Scalar::of(1)};

}  // namespace

Trace::Trace(const Network& network, Size steps, Size samples, bool is_training, void* memory)
    : network_(network), steps_(steps), samples_(samples), drops_(is_training && network.dropout.rate > 0) {
  const auto take = [&](Size length, Size width, bool is_mask = false) {
    Tensor tensor = Tensor::packed(is_mask ? CUDA_R_8I : network.compute(), {length, samples, width});
    narrow(tensor.count());
    if (memory != nullptr) tensor.data = static_cast<std::byte*>(memory) + bytes_;
    bytes_ += divide_up(tensor.bytes(), 64) * 64;
    return tensor;
  };
  const Size all_gates = network.gates() * network.hidden;
  for (Size layer = 0; layer <= network.layers; ++layer)
    sequences_.push_back(take(steps, network.width_into(layer)));
  for (Size layer = 1; drops_ && layer < network.layers; ++layer)
    masks_.push_back(take(steps, network.width_into(layer), true));
  for (Size index = 0; index < std::ssize(network.weights); ++index) {
    Run run = {index,
               index / network.directions,
               index % network.directions == 1,
               take(steps, all_gates),
               take(steps, all_gates),
               take(steps, network.hidden),
               take(steps + 1, network.outputs),
               take(steps + 1, network.cell == Cell::Lstm ? network.hidden : 0)};
    if (is_training)
      run.dgates = take(steps, all_gates), run.drecurrent = take(steps, all_gates),
      run.doutput = take(steps, network.outputs);
    runs_.push_back(run);
  }
}

CellStep Trace::cell_step(const Run& run, Size step, const int* lengths) const {
  const Size before = step + run.is_reversed, after = step + !run.is_reversed;
  CellStep work = {};
  work.count = samples_ * network_.hidden, work.width = network_.hidden;
  work.step = step, work.lengths = lengths, work.cell = network_.cell;
  work.gates = step_of(run.gates, step).data, work.recurrent = step_of(run.recurrent, step).data;
  work.h = step_of(run.h, before).data, work.hidden = step_of(run.hidden, step).data;
  work.c = step_of(run.c, before).data, work.next_c = step_of(run.c, after).data;
  return work;
}

void Trace::run_forward(const Queue& queue, const Run& run, const int* lengths, const Tensor& weights) const {
  const Network::Weights& own = network_.weights[run.index];
  const Tensor& input = sequences_[run.layer];
  const Size hidden = network_.hidden, outputs = network_.outputs;
  if (own.input >= 0)
    transform(queue, input, matrix_in(weights, own.input, input.sizes[2]).transposed(), run.gates);
  for (Size gate = 0; own.input < 0 && gate < network_.gates(); ++gate)
    blend(queue, input, run.gates.slice(2, gate * hidden, hidden));

  const Tensor output = sequences_[run.layer + 1].slice(2, run.is_reversed * outputs, outputs);
  const auto bias_at = [&](Size offset) { return offset >= 0 ? weights.slice(0, offset, 1).data : nullptr; };
  for (Size turn = 0; turn < steps_; ++turn) {
    const Size step = run.is_reversed ? steps_ - 1 - turn : turn;
    const Tensor state = step_of(run.h, step + run.is_reversed),
                 next = step_of(run.h, step + !run.is_reversed);
    transform(queue, state, matrix_in(weights, own.recurrent, outputs).transposed(),
              step_of(run.recurrent, step));
    CellStep work = cell_step(run, step, lengths);
    work.input_bias = bias_at(own.input_bias), work.recurrent_bias = bias_at(own.recurrent_bias);
    launch(queue, "step_cell", weights.format, work.count, work);
    if (own.projection >= 0)
      transform(queue, step_of(run.hidden, step), matrix_in(weights, own.projection, hidden).transposed(),
                next);
    launch(queue, "step_state", weights.format, next.count(),
           StateStep{narrow(next.count()), narrow(outputs), narrow(output.steps[1]), work.step, lengths,
                     false, own.projection >= 0 ? next.data : work.hidden, state.data, next.data,
                     step_of(output, step).data});
  }
}

void Trace::forward(const Queue& queue, const int* lengths, const Tensor& weights, const Tensor& hx,
                    const Tensor& cx, const Tensor& hy, const Tensor& cy) const {
  for (const Run& run : runs_) {
    if (drops_ && run.layer > 0 && !run.is_reversed) {
      const Tensor &input = sequences_[run.layer], &mask = masks_[run.layer - 1];
      network_.dropout.draw(queue, mask.data, mask.count());
      network_.dropout.apply(queue, mask.data, input, input);
    }
    const Size first = run.is_reversed ? steps_ : 0, last = steps_ - first;
    load_state(queue, hx, run.index, step_of(run.h, first));
    load_state(queue, cx, run.index, step_of(run.c, first));
    run_forward(queue, run, lengths, weights);
    store_state(queue, step_of(run.h, last), hy, run.index);
    store_state(queue, step_of(run.c, last), cy, run.index);
  }
}

void Trace::run_backward(const Queue& queue, const Run& run, const int* lengths, const Tensor& weights,
                         const Tensor& dy, const Tensor& dh, const Tensor& dc) const {
  const Network::Weights& own = network_.weights[run.index];
  const Size hidden = network_.hidden, outputs = network_.outputs;
  const Tensor gradient = dy.slice(2, run.is_reversed * outputs, outputs);
  const Temporary dhidden(queue, step_of(run.hidden, 0));
  for (Size turn = 0; turn < steps_; ++turn) {
    const Size step = run.is_reversed ? turn : steps_ - 1 - turn;
    const Tensor doutput = step_of(run.doutput, step), drecurrent = step_of(run.drecurrent, step);
    CellStep work = cell_step(run, step, lengths);
    launch(queue, "step_state", weights.format, dh.count(),
           StateStep{narrow(dh.count()), narrow(outputs), narrow(gradient.steps[1]), work.step, lengths, true,
                     doutput.data, dh.data, nullptr, step_of(gradient, step).data});
    if (own.projection >= 0)
      transform(queue, doutput, matrix_in(weights, own.projection, hidden), dhidden.tensor);
    work.dhidden = own.projection >= 0 ? dhidden.tensor.data : doutput.data;
    work.dh = dh.data, work.dc = dc.data;
    work.dgates = step_of(run.dgates, step).data, work.drecurrent = drecurrent.data;
    launch(queue, "step_cell_back", weights.format, work.count, work);
    transform(queue, drecurrent, matrix_in(weights, own.recurrent, outputs), dh, true);
  }
}

void Trace::backward_data(const Queue& queue, const int* lengths, const Tensor& weights, const Tensor& dy,
                          const Tensor& dx, const Tensor& dhy, const Tensor& dcy, const Tensor& dhx,
                          const Tensor& dcx) const {
  const Temporary dh(queue, step_of(runs_[0].h, 0)), dc(queue, step_of(runs_[0].c, 0)), spare(queue, dy);
  Tensor above = dy, below = spare.tensor;
  for (Size layer = network_.layers - 1; layer >= 0; --layer) {
    if (layer == 0) below = dx;
    queue.clear(below.data, below.bytes());
    for (const Run& run : std::span(runs_).subspan(layer * network_.directions, network_.directions)) {
      load_state(queue, dhy, run.index, dh.tensor);
      load_state(queue, dcy, run.index, dc.tensor);
      run_backward(queue, run, lengths, weights, above, dh.tensor, dc.tensor);
      store_state(queue, dh.tensor, dhx, run.index);
      store_state(queue, dc.tensor, dcx, run.index);
      const Size offset = network_.weights[run.index].input;
      if (offset >= 0) transform(queue, run.dgates, matrix_in(weights, offset, below.sizes[2]), below, true);
      for (Size gate = 0; offset < 0 && gate < network_.gates(); ++gate)
        blend(queue, run.dgates.slice(2, gate * network_.hidden, network_.hidden), below, kAdd);
    }
    if (drops_ && layer > 0) network_.dropout.apply(queue, masks_[layer - 1].data, below, below);
    std::swap(above, below);
  }
}

void Trace::backward_weights(const Queue& queue, const Tensor& dweights) const {
  const auto add = [&](Size offset, const Tensor& gradient, const Matrix& input, Size columns) {
    if (offset >= 0)
      multiply(queue, {gradient.sizes[2], columns}, steps_ * samples_, rows_of(gradient).transposed(), input,
               matrix_in(dweights, offset, columns), true);
  };
  const Matrix ones = {.format = dweights.format, .is_ones = true};
  for (const Run& run : runs_) {
    const Network::Weights& own = network_.weights[run.index];
    add(own.input, run.dgates, rows_of(sequences_[run.layer]), network_.width_into(run.layer));
    add(own.recurrent, run.drecurrent, rows_of(step_of(run.h, run.is_reversed)), network_.outputs);
    add(own.projection, run.doutput, rows_of(run.hidden), network_.hidden);
    add(own.input_bias, run.dgates, ones, 1);
    add(own.recurrent_bias, run.drecurrent, ones, 1);
  }
}

}  // namespace anywarp::cudnn
