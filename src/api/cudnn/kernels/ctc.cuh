#pragma once

#include "api/cudnn/kernels/threads.cuh"

namespace anywarp::cudnn {

template <typename T>
ANYWARP_DEVICE T add_logarithms(T a, T b, T c) {
  const T largest = fmax(a, fmax(b, c));
  return largest == -INFINITY ? a + b + c
                              : largest + log(exp(a - largest) + exp(b - largest) + exp(c - largest));
}

// Graves's forward-backward algorithm, in logarithms. A state is a label, or a blank (class 0) beside one.
template <typename T>
class CtcSample {
 public:
  ANYWARP_DEVICE explicit CtcSample(const CtcLoss& work)
      : work_(work),
        labels_(work.labels),
        steps_(work.input_lengths[blockIdx.x]),
        states_(2 * work.label_lengths[blockIdx.x] + 1),
        pitch_(2 * work.longest_label + 1),
        lattice_(as<T>(work.lattice) + int64_t{blockIdx.x} * 2 * work.steps * pitch_) {
    for (unsigned earlier = 0; earlier < blockIdx.x; ++earlier)
      labels_ += max(work.label_lengths[earlier], 0);
  }

  ANYWARP_DEVICE void run() const {
    const bool is_valid = has_valid_labels();
    T loss = NAN;
    if (is_valid) {
      fill_lattice();
      loss = steps_ == 0 ? (states_ == 1 ? 0 : INFINITY)
                         : -add_logarithms<T>(cell(0, steps_ - 1, states_ - 1),
                                              cell(0, steps_ - 1, states_ - 2), -INFINITY);
    }
    const bool is_impossible = is_valid && steps_needed() > steps_;
    if (thread() == 0) as<T>(work_.costs)[blockIdx.x] = is_impossible ? 0 : loss;
    if (work_.gradient == nullptr || (is_impossible && work_.skips_impossible)) return;
    for (int t = thread(); t < work_.steps; t += 32 * kWarps)
      write_gradient(t, is_valid && !is_impossible && t < steps_, loss);
  }

 private:
  ANYWARP_DEVICE static int thread() { return threadIdx.y * 32 + threadIdx.x; }
  ANYWARP_DEVICE int class_of(int state) const { return state & 1 ? labels_[state / 2] : 0; }

  ANYWARP_DEVICE bool has_valid_labels() const {
    if (steps_ < 0 || steps_ > work_.steps || states_ < 1 || states_ > pitch_) return false;
    bool result = true;
    for (int i = 0; i < states_ / 2; ++i) result &= labels_[i] >= 0 && labels_[i] < work_.classes;
    return result;
  }

  // A repeated label needs a blank between.
  ANYWARP_DEVICE int steps_needed() const {
    int count = states_ / 2;
    for (int i = 1; i < states_ / 2; ++i) count += labels_[i] == labels_[i - 1];
    return count;
  }

  ANYWARP_DEVICE T log_chance(int t, int kind) const {
    const T value = as<T>(work_.input)[(int64_t{t} * work_.samples + blockIdx.x) * work_.classes + kind];
    return work_.has_logarithms ? value : log(value);
  }

  // Side 0 has the chances of reaching a state, and side 1 those of finishing from it.
  ANYWARP_DEVICE T& place(int side, int t, int state) const {
    return lattice_[(int64_t{side} * work_.steps + t) * pitch_ + state];
  }
  ANYWARP_DEVICE T cell(int side, int t, int state) const {
    return state >= 0 && state < states_ ? place(side, t, state) : -INFINITY;
  }

  ANYWARP_DEVICE void fill_lattice() const {
    for (int step = 0; step < steps_; ++step) {
      for (int job = thread(); job < 2 * states_; job += 32 * kWarps) {
        const int side = job >= states_, state = job - side * states_, back = side ? 1 : -1,
                  t = side ? steps_ - 1 - step : step;
        const int far = state + 2 * back;
        T sum = (side ? states_ - 1 - state : state) < 2 ? 0 : -INFINITY;
        if (step > 0) {
          const bool can_skip = far >= 0 && far < states_ && class_of(far) != class_of(state);
          sum = add_logarithms<T>(cell(side, t + back, state), cell(side, t + back, state + back),
                                  can_skip ? cell(side, t + back, far) : -INFINITY);
        }
        place(side, t, state) = sum + log_chance(t, class_of(state));
      }
      __syncthreads();
    }
  }

  // With respect to the input of the softmax.
  ANYWARP_DEVICE void write_gradient(int t, bool counts, T loss) const {
    T* row = as<T>(work_.gradient) + t * work_.gradient_steps[0] + blockIdx.x * work_.gradient_steps[1];
#pragma unroll 1
    for (int kind = 0; kind < work_.classes; ++kind)
      row[kind * work_.gradient_steps[2]] = counts ? exp(log_chance(t, kind)) : 0;
#pragma unroll 1
    for (int state = 0; counts && state < states_; ++state) {
      const T both = place(0, t, state) + place(1, t, state);
      if (both != -INFINITY)
        row[class_of(state) * work_.gradient_steps[2]] -= exp(both - log_chance(t, class_of(state)) + loss);
    }
  }

  const CtcLoss& work_;
  const int* labels_;
  int steps_, states_, pitch_;
  T* lattice_;
};

template <typename T>
ANYWARP_DEVICE void find_ctc_loss(const CtcLoss& work) {
  CtcSample<T>(work).run();
}

}  // namespace anywarp::cudnn
