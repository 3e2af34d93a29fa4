#pragma once

#include "api/cudnn/descriptors.h"

// The loss of connectionist temporal classification.
namespace anywarp::cudnn {

struct CtcSettings : Descriptor {
  bool applies_softmax = false, skips_impossible = false;
  int longest_label = 256;
};
using Ctc = library::Handle<cudnnCTCLossDescriptor_t, CtcSettings>;

void set_ctc(const Ctc& ctc, cudnnDataType_t type, cudnnLossNormalizationMode_t normalisation,
             int gradient_mode, int longest_label);
void set_ctc_modes(const Ctc& ctc, cudnnDataType_t type, cudnnLossNormalizationMode_t normalisation,
                   int gradient_mode);
void set_ctc_type(const Ctc& ctc, cudnnDataType_t type);
// With labels in device memory. A sample whose labels or lengths are out of range costs NaN.
void ctc_loss(const Handle& handle, Unused algorithm, const Ctc& ctc, const Layout& x_layout, const void* x,
              const int* labels, const int* label_lengths, const int* input_lengths, void* costs,
              cudnnTensorDescriptor_t gradient_layout, void* gradient, Unused work_bytes, Unused work);
void ctc_loss_of_host_labels(const Handle& handle, const Layout& x_layout, const void* x, const int* labels,
                             const int* label_lengths, const int* input_lengths, void* costs,
                             cudnnTensorDescriptor_t gradient_layout, void* gradient, Unused algorithm,
                             const Ctc& ctc, Unused work, Unused work_bytes);

}  // namespace anywarp::cudnn
