#include "api/cudnn/rnn.h"

namespace anywarp::cudnn {
namespace {

const Network& checked(const Rnn& rnn) {
  if (rnn->layers == 0) reject(CUDA_ERROR_INVALID_VALUE, "the descriptor of the network has not been set");
  return *rnn;
}

// All matrices come first, and then all biases.
void place_weights(Network& network, cudnnRNNBiasMode_t biases, bool skips_input) {
  const Size rows = network.gates() * network.hidden;
  const auto take = [&](bool exists, Size count) {
    return exists ? std::exchange(network.weight_count, network.weight_count + count) : -1;
  };
  for (Size index = 0; index < network.layers * network.directions; ++index) {
    const Size layer = index / network.directions;
    network.weights.push_back({take(layer > 0 || !skips_input, rows * network.width_into(layer)),
                               take(true, rows * network.outputs),
                               take(network.outputs != network.hidden, network.outputs * network.hidden)});
  }
  for (Network::Weights& weights : network.weights) {
    weights.input_bias = take(biases == CUDNN_RNN_SINGLE_INP_BIAS || biases == CUDNN_RNN_DOUBLE_BIAS, rows);
    weights.recurrent_bias =
        take(biases == CUDNN_RNN_SINGLE_REC_BIAS || biases == CUDNN_RNN_DOUBLE_BIAS, rows);
  }
}

Tensor weights_at(const Network& network, size_t bytes, const void* data) {
  const Tensor weights = Tensor::packed(network.format, {network.weight_count}).at(data);
  check_at_least(data != nullptr ? bytes : 0, weights.bytes(), "the size of the weight space");
  return weights;
}

// What the three passes start with.
class Call {
 public:
  Call(const Handle& handle, const Rnn& rnn, const SequenceLayout& x, const SequenceLayout& y)
      : queue(handle->queue()),
        network(checked(rnn)),
        samples(std::ssize(x.lengths)),
        steps_(x.steps),
        lengths_(queue, samples * sizeof(int)) {
    if (x.width != network.inputs || y.width != network.directions * network.outputs)
      reject(CUDA_ERROR_INVALID_VALUE, "the vectors have {} and {} elements, and the network's {} and {}",
             x.width, y.width, network.inputs, network.directions * network.outputs);
    if (x.steps != y.steps || x.lengths != y.lengths || x.format != network.format ||
        y.format != network.format)
      reject(CUDA_ERROR_INVALID_VALUE,
             "the input and the output must have the same lengths, and the network's type");
    queue.upload(lengths_.data<int>(), x.lengths);
  }

  const int* lengths() const { return lengths_.data<int>(); }

  Trace trace_in(size_t bytes, void* reserve) const {
    Trace trace(network, steps_, samples, true, reserve);
    check_at_least(reserve != nullptr ? bytes : 0, trace.bytes(), "the size of the reserve space");
    return trace;
  }

  Tensor states(cudnnTensorDescriptor_t layout, const void* data, bool is_cell = false) const {
    if (data == nullptr || (is_cell && network.cell != Cell::Lstm)) return {};
    const Tensor given = Layout(layout)->at(data, "a state");
    check_same_shape(Tensor::packed(network.format, {std::ssize(network.weights), samples,
                                                     is_cell ? network.hidden : network.outputs}),
                     given);
    return given;
  }

  void copy(const SequenceLayout& layout, const void* theirs, const Tensor& ours, bool is_export) const {
    const bool is_packed = layout.layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED,
               is_by_sample = layout.layout == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED;
    std::vector<int> starts = {0};
    for (int step = 0; step + 1 < steps_; ++step)
      starts.push_back(starts.back() +
                       (is_by_sample ? 1
                        : is_packed
                            ? std::ranges::count_if(layout.lengths, [&](int length) { return length > step; })
                            : samples));
    const library::Scratch copied(queue, starts.size() * sizeof(int));
    queue.upload(copied.data<int>(), std::move(starts));
    launch(queue, "copy_sequences", ours.format, ours.count(),
           SequenceCopy{narrow(ours.count()), narrow(samples), narrow(layout.width), lengths(),
                        copied.data<int>(), is_by_sample ? steps_ : 1, is_export, layout.fill && !is_packed,
                        layout.fill.value_or(Scalar{}), const_cast<void*>(theirs), layout.format, ours.data});
  }

  const Queue queue;
  const Network& network;
  const Size samples;

 private:
  const Size steps_;
  const library::Scratch lengths_;
};

}  // namespace

void set_network(const Rnn& rnn, Unused /*algorithm*/, cudnnRNNMode_t cell, cudnnRNNBiasMode_t biases,
                 cudnnDirectionMode_t directions, cudnnRNNInputMode_t input_mode, cudnnDataType_t type,
                 Unused /*compute*/, Unused /*math*/, int inputs, int hidden, int projected, int layers,
                 cudnnDropoutDescriptor_t dropout, Unused /*flags*/) {
  check_choice(cell, CUDNN_RNN_RELU, CUDNN_GRU, "cell");
  check_choice(biases, CUDNN_RNN_NO_BIAS, CUDNN_RNN_SINGLE_REC_BIAS, "choice of biases");
  check_at_least(std::min({inputs, hidden, projected, layers}), 1, "a size or the number of layers");
  if (projected > hidden || (projected != hidden && cell != CUDNN_LSTM))
    reject(CUDA_ERROR_INVALID_VALUE,
           "the projection has {} elements and the state {}; only an LSTM's may have fewer", projected,
           hidden);
  const bool skips_input = blas::is_second_choice(input_mode, "input mode");
  if (skips_input && inputs != hidden)
    reject(CUDA_ERROR_INVALID_VALUE, "an input without weights must be as wide as the state");
  Network network = {{},
                     static_cast<Cell>(cell),
                     format_of(type),
                     inputs,
                     hidden,
                     projected,
                     layers,
                     blas::is_second_choice(directions, "choice of directions") ? 2 : 1,
                     {},
                     0,
                     dropout != nullptr ? *Dropper(dropout) : DropoutSettings()};
  place_weights(network, biases, skips_input);
  *rnn = std::move(network);
}

void set_sequences(const Sequences& sequences, cudnnDataType_t type, cudnnRNNDataLayout_t layout, int steps,
                   int samples, int width, const int* lengths, const void* fill) {
  check_choice(layout, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED, CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED,
               "layout");
  check_at_least(std::min({steps, samples, width}), 1, "a size");
  const std::span given = api::list_of(lengths, samples, "the array of lengths");
  for (const int length : given) check_choice(length, 0, steps, "length of a sequence");
  if (layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED && !std::ranges::is_sorted(given, std::greater()))
    reject(CUDA_ERROR_INVALID_VALUE, "packed sequences must go from the longest to the shortest");
  const Type format = format_of(type);
  *sequences = {{},
                format,
                layout,
                steps,
                width,
                {given.begin(), given.end()},
                fill != nullptr ? std::optional(blas::host_scalar(fill, format, "the fill")) : std::nullopt};
}

void get_weight_bytes(const Handle& /*handle*/, const Rnn& rnn, size_t* bytes) {
  required(bytes) = checked(rnn).weight_count * blas::bytes_of(rnn->format);
}

void get_space_bytes(const Handle& /*handle*/, const Rnn& rnn, cudnnForwardMode_t mode, const Sequences& x,
                     size_t* work_bytes, size_t* reserve_bytes) {
  const size_t needed = blas::is_second_choice(mode, "mode")
                            ? Trace(checked(rnn), x->steps, std::ssize(x->lengths), true, nullptr).bytes()
                            : 0;
  if (work_bytes != nullptr) *work_bytes = 0;
  if (reserve_bytes != nullptr) *reserve_bytes = needed;
}

void locate_weights(const Handle& /*handle*/, const Rnn& rnn, int index, size_t weight_bytes,
                    const void* weights, int part, cudnnTensorDescriptor_t matrix_layout, void** matrix,
                    cudnnTensorDescriptor_t bias_layout, void** bias) {
  const Network& network = checked(rnn);
  const Size gates = network.gates(), gate = part % gates, hidden = network.hidden;
  check_choice(index, 0, std::ssize(network.weights) - 1, "layer");
  check_choice(part, 0, 2 * gates - (network.cell == Cell::Lstm ? 0 : 1), "linear layer");
  check_at_least(weight_bytes, network.weight_count * blas::bytes_of(network.format),
                 "the size of the weight space");
  const auto give = [&](Size offset, Size rows, Size columns, cudnnTensorDescriptor_t layout,
                        void** address) {
    if (layout != nullptr)
      Layout(layout)->tensor = offset >= 0 ? Tensor::packed(network.format, {1, rows, columns}) : Tensor();
    // The space may be null, which gives offsets.
    const uintptr_t start = reinterpret_cast<uintptr_t>(weights) +
                            (offset + gate * rows * columns) * blas::bytes_of(network.format);
    if (address != nullptr) *address = offset >= 0 ? reinterpret_cast<void*>(start) : nullptr;
  };
  const Network::Weights& own = network.weights[index];
  if (part < gates)
    give(own.input, hidden, network.width_into(index / network.directions), matrix_layout, matrix);
  if (part >= gates && part < 2 * gates) give(own.recurrent, hidden, network.outputs, matrix_layout, matrix);
  if (part == 2 * gates) give(own.projection, network.outputs, hidden, matrix_layout, matrix);
  give(part < gates       ? own.input_bias
       : part < 2 * gates ? own.recurrent_bias
                          : -1,
       hidden, 1, bias_layout, bias);
}

void rnn_forward(const Handle& handle, const Rnn& rnn, cudnnForwardMode_t mode, Unused /*lengths*/,
                 const Sequences& x_layout, const void* x, const Sequences& y_layout, void* y,
                 cudnnTensorDescriptor_t h_layout, const void* hx, void* hy, cudnnTensorDescriptor_t c_layout,
                 const void* cx, void* cy, size_t weight_bytes, const void* weights, Unused /*work_bytes*/,
                 Unused /*work*/, size_t reserve_bytes, void* reserve) {
  if (x == nullptr || y == nullptr) api::reject_null("x or y");
  const Call call(handle, rnn, *x_layout, *y_layout);
  const bool is_training = blas::is_second_choice(mode, "mode");
  const auto trace_at = [&](void* memory) {
    return Trace(call.network, x_layout->steps, call.samples, false, memory);
  };
  const library::Scratch own(call.queue, is_training ? 0 : trace_at(nullptr).bytes());
  const Trace trace = is_training ? call.trace_in(reserve_bytes, reserve) : trace_at(own.data());
  const Packed packed(call.queue, weights_at(call.network, weight_bytes, weights));
  call.copy(*x_layout, x, trace.input(), false);
  trace.forward(call.queue, call.lengths(), packed.tensor, call.states(h_layout, hx),
                call.states(c_layout, cx, true), call.states(h_layout, hy), call.states(c_layout, cy, true));
  call.copy(*y_layout, y, trace.output(), true);
}

void rnn_backward_data(const Handle& handle, const Rnn& rnn, Unused /*lengths*/, const Sequences& y_layout,
                       Unused /*y*/, const void* dy, const Sequences& x_layout, void* dx,
                       cudnnTensorDescriptor_t h_layout, Unused /*hx*/, const void* dhy, void* dhx,
                       cudnnTensorDescriptor_t c_layout, Unused /*cx*/, const void* dcy, void* dcx,
                       size_t weight_bytes, const void* weights, Unused /*work_bytes*/, Unused /*work*/,
                       size_t reserve_bytes, void* reserve) {
  if (dy == nullptr || dx == nullptr) api::reject_null("dy or dx");
  const Call call(handle, rnn, *x_layout, *y_layout);
  const Trace trace = call.trace_in(reserve_bytes, reserve);
  const Packed packed(call.queue, weights_at(call.network, weight_bytes, weights));
  const Temporary above(call.queue, trace.output()), below(call.queue, trace.input());
  call.copy(*y_layout, dy, above.tensor, false);
  trace.backward_data(call.queue, call.lengths(), packed.tensor, above.tensor, below.tensor,
                      call.states(h_layout, dhy), call.states(c_layout, dcy, true),
                      call.states(h_layout, dhx), call.states(c_layout, dcx, true));
  call.copy(*x_layout, dx, below.tensor, true);
}

void rnn_backward_weights(const Handle& handle, const Rnn& rnn, cudnnWgradMode_t mode, Unused /*lengths*/,
                          const Sequences& x_layout, Unused /*x*/, Unused /*h_layout*/, Unused /*h*/,
                          const Sequences& y_layout, Unused /*y*/, size_t weight_bytes, void* dweights,
                          Unused /*work_bytes*/, Unused /*work*/, size_t reserve_bytes, void* reserve) {
  const Call call(handle, rnn, *x_layout, *y_layout);
  const Trace trace = call.trace_in(reserve_bytes, reserve);
  const Scalar kept = Scalar::of(blas::is_second_choice(mode, "mode") ? 0 : 1);
  const Packed sums(call.queue, weights_at(call.network, weight_bytes, dweights), {.beta = kept});
  call.queue.clear(sums.tensor.data, sums.tensor.bytes());
  trace.backward_weights(call.queue, sums.tensor);
  sums.finish();
}

}  // namespace anywarp::cudnn
