#pragma once

#include "api/cudnn/rnn_passes.h"

// Recurrent networks: the descriptors, and the way between the program's arrays and a trace.
namespace anywarp::cudnn {

struct SequenceLayout : Descriptor {
  Type format = CUDA_R_32F;
  cudnnRNNDataLayout_t layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED;
  Size steps = 0, width = 0;
  std::vector<int> lengths;
  std::optional<Scalar> fill;
};

using Rnn = library::Handle<cudnnRNNDescriptor_t, Network>;
using Sequences = library::Handle<cudnnRNNDataDescriptor_t, SequenceLayout>;

void set_network(const Rnn& rnn, Unused algorithm, cudnnRNNMode_t cell, cudnnRNNBiasMode_t biases,
                 cudnnDirectionMode_t directions, cudnnRNNInputMode_t input_mode, cudnnDataType_t type,
                 Unused compute, Unused math, int inputs, int hidden, int projected, int layers,
                 cudnnDropoutDescriptor_t dropout, Unused flags);
void set_sequences(const Sequences& sequences, cudnnDataType_t type, cudnnRNNDataLayout_t layout, int steps,
                   int samples, int width, const int* lengths, const void* fill);
void get_weight_bytes(const Handle& handle, const Rnn& rnn, size_t* bytes);
void get_space_bytes(const Handle& handle, const Rnn& rnn, cudnnForwardMode_t mode, const Sequences& x,
                     size_t* work_bytes, size_t* reserve_bytes);
// The parts are the gates of the input, those of the state, and the projection.
void locate_weights(const Handle& handle, const Rnn& rnn, int index, size_t weight_bytes, const void* weights,
                    int part, cudnnTensorDescriptor_t matrix_layout, void** matrix,
                    cudnnTensorDescriptor_t bias_layout, void** bias);

// These take the lengths from the descriptors, not from their copy on the device.
void rnn_forward(const Handle& handle, const Rnn& rnn, cudnnForwardMode_t mode, Unused lengths,
                 const Sequences& x_layout, const void* x, const Sequences& y_layout, void* y,
                 cudnnTensorDescriptor_t h_layout, const void* hx, void* hy, cudnnTensorDescriptor_t c_layout,
                 const void* cx, void* cy, size_t weight_bytes, const void* weights, Unused work_bytes,
                 Unused work, size_t reserve_bytes, void* reserve);
void rnn_backward_data(const Handle& handle, const Rnn& rnn, Unused lengths, const Sequences& y_layout,
                       Unused y, const void* dy, const Sequences& x_layout, void* dx,
                       cudnnTensorDescriptor_t h_layout, Unused hx, const void* dhy, void* dhx,
                       cudnnTensorDescriptor_t c_layout, Unused cx, const void* dcy, void* dcx,
                       size_t weight_bytes, const void* weights, Unused work_bytes, Unused work,
                       size_t reserve_bytes, void* reserve);
void rnn_backward_weights(const Handle& handle, const Rnn& rnn, cudnnWgradMode_t mode, Unused lengths,
                          const Sequences& x_layout, Unused x, Unused h_layout, Unused h,
                          const Sequences& y_layout, Unused y, size_t weight_bytes, void* dweights,
                          Unused work_bytes, Unused work, size_t reserve_bytes, void* reserve);

}  // namespace anywarp::cudnn
