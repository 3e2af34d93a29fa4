#pragma once

#include "api/cudnn/kernels/threads.cuh"

namespace anywarp::cudnn {

template <typename T>
ANYWARP_DEVICE void copy_sequences(const SequenceCopy& work) {
  uint32_t step = thread_index();
  if (step >= work.count) return;
  T& ours = as<T>(work.ours)[step];
  const uint32_t element = take_digit(step, work.width), sample = take_digit(step, work.samples);
  const bool is_active = static_cast<int>(step) < work.lengths[sample];
  const int64_t index = (work.starts[step] + sample * work.sample_step) * work.width + element;
  if (!work.is_export) {
    ours = is_active ? blas::load<T>(work.theirs, index, work.format) : 0;
  } else if (is_active || work.fills) {
    blas::store<T>(work.theirs, index, work.format, is_active ? ours : work.fill.get<T>());
  }
}

// One element of one sample. LSTM's gates are input, forget, new and output; GRU's are reset, update and new.
template <typename T>
struct Unit {
  ANYWARP_DEVICE explicit Unit(const CellStep& work)
      : index(thread_index()),
        width(work.width),
        element(index % width),
        count(work.cell == Cell::Lstm  ? 4
              : work.cell == Cell::Gru ? 3
                                       : 1),
        is_active(work.step < work.lengths[index / width]) {}

  ANYWARP_DEVICE T& own(const void* array) const { return as<T>(array)[index]; }
  ANYWARP_DEVICE T& gate(const void* array, uint32_t number) const {
    return as<T>(array)[(index - element) * count + number * width + element];
  }
  ANYWARP_DEVICE T biased(const void* array, const void* bias, uint32_t number) const {
    return gate(array, number) + (bias != nullptr ? as<T>(bias)[number * width + element] : 0);
  }

  uint32_t index, width, element, count;
  bool is_active;
};

template <typename T>
ANYWARP_DEVICE void step_cell(const CellStep& work) {
  if (thread_index() >= work.count) return;
  const Unit<T> unit(work);
  const auto from_input = [&](uint32_t g) { return unit.biased(work.gates, work.input_bias, g); };
  const auto from_state = [&](uint32_t g) { return unit.biased(work.recurrent, work.recurrent_bias, g); };
  const auto gate = [&](uint32_t g) -> T& { return unit.gate(work.gates, g); };
#pragma unroll 1
  for (uint32_t g = 0; g < unit.count; ++g) {
    T recurrent = from_state(g);
    if (work.cell == Cell::Gru && g == 2) recurrent = gate(0) * (unit.gate(work.recurrent, 2) = recurrent);
    const T sum = from_input(g) + recurrent;
    gate(g) = work.cell == Cell::Relu             ? (sum < 0 ? 0 : sum)
              : work.cell == Cell::Tanh || g == 2 ? tanh(sum)
                                                  : sigmoid(sum);
  }
  T hidden = gate(0);
  if (work.cell == Cell::Lstm) {
    const T c = gate(1) * unit.own(work.c) + gate(0) * gate(2);
    unit.own(work.next_c) = unit.is_active ? c : unit.own(work.c);
    hidden = gate(3) * tanh(c);
  } else if (work.cell == Cell::Gru) {
    hidden = (1 - gate(1)) * gate(2) + gate(1) * unit.own(work.h);
  }
  unit.own(work.hidden) = unit.is_active ? hidden : 0;
}

template <typename T>
ANYWARP_DEVICE void step_cell_back(const CellStep& work) {
  if (thread_index() >= work.count) return;
  const Unit<T> unit(work);
  const auto gate = [&](uint32_t g) { return unit.gate(work.gates, g); };
  const auto give = [&](uint32_t g, T gradient, T share = 1) {
    unit.gate(work.dgates, g) = unit.is_active ? gradient : 0;
    unit.gate(work.drecurrent, g) = unit.is_active ? gradient * share : 0;
  };
  const auto through_sigmoid = [&](uint32_t g, T gradient) { give(g, gradient * gate(g) * (1 - gate(g))); };
  const T dh = unit.own(work.dhidden);
  if (work.cell == Cell::Lstm) {
    const T squashed = tanh(unit.own(work.next_c)),
            dc = unit.own(work.dc) + dh * gate(3) * (1 - squashed * squashed);
    through_sigmoid(0, dc * gate(2));
    through_sigmoid(1, dc * unit.own(work.c));
    give(2, dc * gate(0) * (1 - gate(2) * gate(2)));
    through_sigmoid(3, dh * squashed);
    if (unit.is_active) unit.own(work.dc) = dc * gate(1);
  } else if (work.cell == Cell::Gru) {
    const T dnew = dh * (1 - gate(1)) * (1 - gate(2) * gate(2));
    through_sigmoid(0, dnew * unit.gate(work.recurrent, 2));
    through_sigmoid(1, dh * (unit.own(work.h) - gate(2)));
    give(2, dnew, gate(0));
    if (unit.is_active) unit.own(work.dh) += dh * gate(1);
  } else {
    give(0, work.cell == Cell::Tanh ? dh * (1 - gate(0) * gate(0)) : gate(0) > 0 ? dh : 0);
  }
}

template <typename T>
ANYWARP_DEVICE void step_state(const StateStep& work) {
  const uint32_t i = thread_index(), sample = i / work.width;
  if (i >= work.count) return;
  const bool is_active = work.step < work.lengths[sample];
  T &value = as<T>(work.value)[i], &state = as<T>(work.state)[i];
  T& output = as<T>(work.output)[sample * work.output_width + i % work.width];
  if (work.is_backward) {
    value = is_active ? state + output : 0;
    if (is_active) state = 0;
  } else {
    as<T>(work.next_state)[i] = is_active ? value : state;
    output = is_active ? value : 0;
  }
}

}  // namespace anywarp::cudnn
