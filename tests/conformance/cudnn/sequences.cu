// flags: -lcudnn -O1
// Recurrent networks and the CTC loss.

#include <memory>

#include "cudnn/tensors.h"

struct Design {
  cudnnRNNMode_t cell;
  int layers, directions;
  cudnnRNNDataLayout_t layout;
  cudnnRNNBiasMode_t biases = CUDNN_RNN_DOUBLE_BIAS;
  int projected = 3;
  bool skips_input = false;

  int inputs() const { return skips_input ? kHidden : 2; }
  int gates() const { return cell == CUDNN_LSTM ? 4 : cell == CUDNN_GRU ? 3 : 1; }

  static constexpr int kHidden = 3, kSteps = 4, kSamples = 3;
  static constexpr int kLengths[kSamples] = {4, 2, 1};
};

// The equations of cuDNN's reference, with the weights wherever the library says they are.
struct Model : Design {
  struct Linear {
    int matrix, bias;  // or -1
  };

  // Where the vector of a step of a sample is.
  int vector_at(int step, int sample) const {
    if (layout == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED) return sample * kSteps + step;
    int start = 0;
    for (int earlier = 0; earlier < step; ++earlier) {
      for (const int length : kLengths)
        start += layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED || length > earlier;
    }
    return start + sample;
  }

  Values apply(const Values& weights, Linear linear, const Values& input, int rows) const {
    return values_of(rows, [&](size_t i) {
      double sum = (linear.bias >= 0 ? weights[linear.bias + i] : 0) + (linear.matrix < 0 ? input[i] : 0);
      for (size_t j = 0; linear.matrix >= 0 && j < input.size(); ++j)
        sum += weights[linear.matrix + i * input.size() + j] * input[j];
      return sum;
    });
  }

  void step(const Values& weights, int run, const Values& x, Values& h, Values& c) const {
    std::vector<Values> from_x, from_h;
    for (int gate = 0; gate < gates(); ++gate) {
      from_x.push_back(apply(weights, parts[run][gate], x, kHidden));
      from_h.push_back(apply(weights, parts[run][gates() + gate], h, kHidden));
    }
    h = values_of(kHidden, [&](size_t i) {
      const auto sum = [&](int gate) { return from_x[gate][i] + from_h[gate][i]; };
      const auto open = [&](int gate) { return 1 / (1 + std::exp(-sum(gate))); };
      if (cell == CUDNN_GRU)
        return (1 - open(1)) * std::tanh(from_x[2][i] + open(0) * from_h[2][i]) + open(1) * h[i];
      if (cell != CUDNN_LSTM) return cell == CUDNN_RNN_TANH ? std::tanh(sum(0)) : std::max(sum(0), 0.0);
      c[i] = open(1) * c[i] + open(0) * std::tanh(sum(2));
      return open(3) * std::tanh(c[i]);
    });
    if (projected != kHidden) h = apply(weights, parts[run][8], h, projected);
  }

  // Takes x, hx, cx and the weights. Gives y, hy and cy, with zeros where y has no vector.
  std::vector<Values> run(const std::vector<Values>& given) const {
    const auto part = [](const Values& all, int index, int width) {
      return Values(&all[index * width], &all[index * width] + width);
    };
    const auto put = [](Values& all, int index, const Values& some) {
      std::copy(some.begin(), some.end(), &all[index * some.size()]);
    };
    std::vector<Values> result = {given[0], given[1], given[2]};
    for (int layer = 0; layer < layers; ++layer) {
      Values output(kSteps * kSamples * directions * projected);
      for (int job = 0; job < directions * kSamples; ++job) {
        const int direction = job / kSamples, sample = job % kSamples,
                  state = layer * directions * kSamples + job;
        Values h = part(given[1], state, projected), c = part(given[2], state, kHidden);
        for (int turn = 0; turn < kLengths[sample]; ++turn) {
          const int at = vector_at(direction == 0 ? turn : kLengths[sample] - 1 - turn, sample);
          step(given[3], layer * directions + direction,
               part(result[0], at, layer == 0 ? inputs() : directions * projected), h, c);
          put(output, at * directions + direction, h);
        }
        put(result[1], state, h);
        put(result[2], state, c);
      }
      result[0] = output;
    }
    return result;
  }

  std::vector<std::vector<Linear>> parts = {};
};

Values joined(const std::vector<Values>& parts) {
  Values all;
  for (const Values& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

template <typename T>
struct Network {
  explicit Network(const Design& design, float dropout_rate = 0) : model{design} {
    size_t state_bytes = 0;
    CHECK_CUDA(cudnnDropoutGetStatesSize(dnn(), &state_bytes));
    states = std::make_unique<Buffer<char>>(state_bytes);
    CHECK_CUDA(cudnnSetDropoutDescriptor(dropout, dnn(), dropout_rate, *states, state_bytes, 1));
    CHECK_CUDA(cudnnSetRNNDescriptor_v8(rnn, CUDNN_RNN_ALGO_STANDARD, design.cell, design.biases,
                                        static_cast<cudnnDirectionMode_t>(design.directions - 1),
                                        design.skips_input ? CUDNN_SKIP_INPUT : CUDNN_LINEAR_INPUT, kType<T>,
                                        kType<Wide<T>>, CUDNN_DEFAULT_MATH, design.inputs(), Design::kHidden,
                                        design.projected, design.layers, dropout,
                                        CUDNN_RNN_PADDED_IO_ENABLED));
    T zero = 0.0f;
    CHECK_CUDA(cudnnSetRNNDataDescriptor(x_layout, kType<T>, design.layout, Design::kSteps, Design::kSamples,
                                         design.inputs(), Design::kLengths, &zero));
    CHECK_CUDA(cudnnSetRNNDataDescriptor(y_layout, kType<T>, design.layout, Design::kSteps, Design::kSamples,
                                         design.directions * design.projected, Design::kLengths, &zero));
    CHECK_CUDA(cudnnGetRNNWeightSpaceSize(dnn(), rnn, &weight_bytes));
    CHECK_CUDA(cudnnGetRNNTempSpaceSizes(dnn(), rnn, CUDNN_FWD_MODE_TRAINING, x_layout, &work_bytes,
                                         &reserve_bytes));
  }

  void locate_weights(T* weights) {
    DESCRIPTOR(Tensor, matrix_layout);
    DESCRIPTOR(Tensor, bias_layout);
    const auto offset_of = [&](void* address) {
      return address != nullptr ? static_cast<int>(static_cast<T*>(address) - weights) : -1;
    };
    model.parts.resize(model.layers * model.directions);
    for (size_t run = 0; run < model.parts.size(); ++run) {
      for (int part = 0; part < 2 * model.gates() + (model.projected != Design::kHidden); ++part) {
        void *matrix = nullptr, *bias = nullptr;
        CHECK_CUDA(cudnnGetRNNWeightParams(dnn(), rnn, run, weight_bytes, weights, part, matrix_layout,
                                           &matrix, bias_layout, &bias));
        model.parts[run].push_back({offset_of(matrix), offset_of(bias)});
      }
    }
  }

  Model model;
  std::unique_ptr<Buffer<char>> states;
  const Owned<cudnnDropoutDescriptor_t> dropout{cudnnCreateDropoutDescriptor, cudnnDestroyDropoutDescriptor};
  const Owned<cudnnRNNDescriptor_t> rnn{cudnnCreateRNNDescriptor, cudnnDestroyRNNDescriptor};
  const Owned<cudnnRNNDataDescriptor_t> x_layout{cudnnCreateRNNDataDescriptor, cudnnDestroyRNNDataDescriptor},
      y_layout{cudnnCreateRNNDataDescriptor, cudnnDestroyRNNDataDescriptor};
  const Buffer<int> lengths{std::vector<int>(Design::kLengths, Design::kLengths + Design::kSamples)};
  size_t weight_bytes = 0, work_bytes = 0, reserve_bytes = 0;
};

// With dropout, the mask is unknown, so the gradient is checked against the library's own forward pass.
template <typename T>
void check_network(const Design& design, float dropout_rate = 0) {
  Network<T> n(design, dropout_rate);
  const Shape h_shape = {design.layers * design.directions, Design::kSamples, design.projected},
              c_shape = {h_shape[0], Design::kSamples, Design::kHidden};
  const Shape x_shape = {Design::kSteps, Design::kSamples, design.inputs()},
              y_shape = {Design::kSteps, Design::kSamples, design.directions * design.projected};
  const Tensor<T> x(x_shape), dx(x_shape, Nchw, 0), y(y_shape, Nchw, 0), dy(y_shape),
      w({static_cast<int>(n.weight_bytes / sizeof(T))}, Nchw, 0.375), dw(w.shape);
  const Tensor<T> hx(h_shape), hy(h_shape), dhx(h_shape), dhy(h_shape), cx(c_shape), cy(c_shape),
      dcx(c_shape), dcy(c_shape);
  const Buffer<char> work(n.work_bytes + 1), reserve(n.reserve_bytes);
  n.locate_weights(w.data());
  const auto forward = [&](cudnnForwardMode_t mode, const Tensor<T>& input) {
    CHECK_CUDA(cudnnRNNForward(dnn(), n.rnn, mode, n.lengths, n.x_layout, input.data(), n.y_layout, y.data(),
                               ARGUMENT(hx), hy.data(), ARGUMENT(cx), cy.data(), n.weight_bytes, w.data(),
                               n.work_bytes, work, n.reserve_bytes, reserve));
  };
  const std::vector<Values> given = {x.values, hx.values, cx.values, w.values}, wanted = n.model.run(given);
  forward(CUDNN_FWD_MODE_INFERENCE, x);
  y.expect("y", wanted[0]);
  hy.expect("hy", wanted[1]);
  if (design.cell == CUDNN_LSTM) cy.expect("cy", wanted[2]);

  run_as_graph(dw.buffer, [&] {
    forward(CUDNN_FWD_MODE_TRAINING, x);
    CHECK_CUDA(cudnnRNNBackwardData_v8(dnn(), n.rnn, n.lengths, n.y_layout, y.data(), dy.data(), n.x_layout,
                                       dx.data(), ARGUMENT(hx), dhy.data(), dhx.data(), ARGUMENT(cx),
                                       dcy.data(), dcx.data(), n.weight_bytes, w.data(), n.work_bytes, work,
                                       n.reserve_bytes, reserve));
    CHECK_CUDA(cudnnRNNBackwardWeights_v8(dnn(), n.rnn, CUDNN_WGRAD_MODE_ADD, n.lengths, n.x_layout, x.data(),
                                          ARGUMENT(hx), n.y_layout, y.data(), n.weight_bytes, dw.data(),
                                          n.work_bytes, work, n.reserve_bytes, reserve));
  });
  const Values slopes = joined({dy.values, dhy.values, dcy.values});
  if (dropout_rate > 0) {
    EXPECT(std::abs(y.read()[0] - wanted[0][0]) > 1e-4);
    return dx.expect("dx", gradient_of(x.values, slopes, [&](const Values& in) {
                       CHECK_CUDA(cudnnSetDropoutDescriptor(n.dropout, dnn(), dropout_rate, *n.states,
                                                            n.states->size(), 1));
                       forward(CUDNN_FWD_MODE_TRAINING, Tensor<T>(x_shape, Nchw, in));
                       return joined({y.read(), hy.read(), cy.read()});
                     }));
  }
  const auto gradient = [&](int which) {
    return gradient_of(given[which], slopes, [&](const Values& in) {
      std::vector<Values> changed = given;
      changed[which] = in;
      return joined(n.model.run(changed));
    });
  };
  dx.expect("dx", gradient(0));
  dhx.expect("dhx", gradient(1));
  if (design.cell == CUDNN_LSTM) dcx.expect("dcx", gradient(2));
  dw.expect("dw", mixed(1, gradient(3), 1, dw.values));
}

constexpr auto kUnpacked = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED,
               kPacked = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED,
               kBySample = CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED;

TEST_CASE(every_cell) {
  check_network<float>({CUDNN_RNN_RELU, 1, 1, kUnpacked});
  check_network<float>({CUDNN_RNN_TANH, 3, 2, kBySample, CUDNN_RNN_NO_BIAS});
  check_network<float>({CUDNN_GRU, 2, 2, kPacked});
  check_network<float>({CUDNN_LSTM, 2, 2, kPacked});
  check_network<float>({CUDNN_LSTM, 2, 2, kUnpacked, CUDNN_RNN_SINGLE_INP_BIAS, 2});
  check_network<float>({CUDNN_GRU, 2, 1, kUnpacked, CUDNN_RNN_SINGLE_REC_BIAS, 3, true});
}

TEST_CASE(other_types_and_dropout) {
  check_network<__half>({CUDNN_LSTM, 1, 2, kBySample});
  check_network<double>({CUDNN_GRU, 2, 1, kPacked});
  check_network<double>({CUDNN_RNN_TANH, 3, 1, kUnpacked}, 0.25f);
}

constexpr int kSteps = 5, kSamples = 5, kClasses = 3;
// A repeat, an empty label, a short input, and a label that its input is too short for.
const std::vector<Shape> kLabels = {{1, 2}, {2, 2, 1}, {}, {1}, {1, 1}};
const Shape kInputLengths = {5, 5, 4, 1, 2};

Values softmax_of(const Values& x) {
  return values_of(x.size(), [&](size_t i) {
    const double* row = &x[i - i % kClasses];
    return std::exp(x[i]) / (std::exp(row[0]) + std::exp(row[1]) + std::exp(row[2]));
  });
}

// Sums the chances of all paths that spell the label.
Values ctc_costs(const Values& x) {
  const Values chances = softmax_of(x);
  return values_of(kSamples, [&](size_t sample) {
    const Shape paths(kInputLengths[sample], kClasses);
    double sum = 0;
    for (int index = 0; index < count_of(paths); ++index) {
      const Shape path = place_of(index, paths);
      Shape spelled;
      double chance = 1;
      for (size_t t = 0; t < path.size(); ++t) {
        if (path[t] != 0 && (t == 0 || path[t] != path[t - 1])) spelled.push_back(path[t]);
        chance *= chances[(t * kSamples + sample) * kClasses + path[t]];
      }
      sum += spelled == kLabels[sample] ? chance : 0;
    }
    return sum > 0 ? -std::log(sum) : 0;
  });
}

TEST_CASE(ctc_loss) {
  constexpr cudnnCTCLossAlgo_t kAlgorithm = CUDNN_CTC_LOSS_ALGO_DETERMINISTIC;
  const Tensor<float> x({kSteps, kSamples, kClasses}), chances(x.shape, Nchw, softmax_of(x.values));
  const Values wanted = ctc_costs(x.values), slopes = gradient_of(x.values, Values(kSamples, 1), ctc_costs);
  Shape labels, lengths;
  for (const Shape& label : kLabels) {
    labels.insert(labels.end(), label.begin(), label.end());
    lengths.push_back(label.size());
  }
  DESCRIPTOR(CTCLoss, ctc);
  const auto check = [&](const Tensor<float>& input, bool is_on_device) {
    const Tensor<float> costs({kSamples}), gradient(x.shape);
    size_t bytes = 0;
    CHECK_CUDA(
        is_on_device
            ? cudnnGetCTCLossWorkspaceSize_v8(dnn(), kAlgorithm, ctc, input.layout, gradient.layout, &bytes)
            : cudnnGetCTCLossWorkspaceSize(dnn(), input.layout, gradient.layout, labels.data(),
                                           lengths.data(), kInputLengths.data(), kAlgorithm, ctc, &bytes));
    const Buffer<char> work(bytes + 1);
    const Buffer<int> device_labels(labels), device_lengths(lengths), input_lengths(kInputLengths);
    CHECK_CUDA(is_on_device
                   ? cudnnCTCLoss_v8(dnn(), kAlgorithm, ctc, ARGUMENT(input), device_labels, device_lengths,
                                     input_lengths, costs.data(), ARGUMENT(gradient), bytes, work)
                   : cudnnCTCLoss(dnn(), ARGUMENT(input), labels.data(), lengths.data(), kInputLengths.data(),
                                  costs.data(), ARGUMENT(gradient), kAlgorithm, ctc, work, bytes));
    costs.expect("the costs", wanted);
    gradient.expect("the gradient", slopes);
  };
  CHECK_CUDA(cudnnSetCTCLossDescriptor(ctc, CUDNN_DATA_FLOAT));
  check(chances, false);
  CHECK_CUDA(cudnnSetCTCLossDescriptorEx(ctc, CUDNN_DATA_FLOAT, CUDNN_LOSS_NORMALIZATION_SOFTMAX,
                                         CUDNN_NOT_PROPAGATE_NAN));
  check(x, false);
  CHECK_CUDA(cudnnSetCTCLossDescriptor_v8(ctc, CUDNN_DATA_FLOAT, CUDNN_LOSS_NORMALIZATION_NONE,
                                          CUDNN_NOT_PROPAGATE_NAN, 3));
  check(chances, true);
  CHECK_CUDA(cudnnSetCTCLossDescriptor_v9(ctc, CUDNN_DATA_FLOAT, CUDNN_LOSS_NORMALIZATION_SOFTMAX,
                                          CUDNN_CTC_ZERO_OOB_GRADIENTS, 255));
  check(x, true);
}
