#include "api/cudnn/ctc.h"

namespace anywarp::cudnn {
namespace {

Tensor checked(const Tensor& input) {
  if (input.rank != 3 || input.format != input.compute())
    reject(CUDA_ERROR_INVALID_VALUE, "the input must be floats or doubles, as [steps, samples, classes]");
  return input;
}

void find_loss(const Queue& queue, const CtcSettings& settings, const Tensor& input,
               std::array<const int*, 3> labels, void* costs, cudnnTensorDescriptor_t gradient_layout,
               void* gradient) {
  if (costs == nullptr) api::reject_null("the array of costs");
  const Tensor slopes = gradient != nullptr ? Layout(gradient_layout)->checked() : input;
  check_same_shape(input, checked(slopes));
  const int steps = input.sizes[0], samples = input.sizes[1], classes = input.sizes[2];
  const Packed packed(queue, input);
  const library::Scratch logarithms(queue, settings.applies_softmax ? packed.tensor.bytes() : 0);
  const Size lines = narrow(input.count()) / classes;
  if (settings.applies_softmax)
    launch(queue, "softmax", input.format, lines * 32,
           Softmax{narrow(lines), narrow(classes), 1, true, packed.tensor.data, nullptr, logarithms.data()});
  const Temporary lattice(queue, Tensor::packed(input.format, {2 * lines, 2 * settings.longest_label + 1}));
  const CtcLoss work = {steps,
                        samples,
                        classes,
                        settings.longest_label,
                        settings.applies_softmax,
                        settings.skips_impossible,
                        settings.applies_softmax ? logarithms.data() : packed.tensor.data,
                        labels[0],
                        labels[1],
                        labels[2],
                        lattice.tensor.data,
                        costs,
                        gradient,
                        {slopes.steps[0], slopes.steps[1], slopes.steps[2]}};
  launch(queue, "find_ctc_loss", input.format, Size{samples} * 32 * kWarps, work);
}

}  // namespace

void set_ctc(const Ctc& ctc, cudnnDataType_t type, cudnnLossNormalizationMode_t normalisation,
             int gradient_mode, int longest_label) {
  format_of(type);
  check_choice(longest_label, 0, 1 << 20, "length of the longest label");
  *ctc = {{},
          blas::is_second_choice(normalisation, "normalisation"),
          blas::is_second_choice(gradient_mode, "gradient mode"),
          longest_label};
}

void set_ctc_modes(const Ctc& ctc, cudnnDataType_t type, cudnnLossNormalizationMode_t normalisation,
                   int gradient_mode) {
  set_ctc(ctc, type, normalisation, gradient_mode, CtcSettings().longest_label);
}

void set_ctc_type(const Ctc& ctc, cudnnDataType_t type) {
  set_ctc_modes(ctc, type, CUDNN_LOSS_NORMALIZATION_NONE, CUDNN_CTC_ZERO_OOB_GRADIENTS);
}

void ctc_loss(const Handle& handle, Unused /*algorithm*/, const Ctc& ctc, const Layout& x_layout,
              const void* x, const int* labels, const int* label_lengths, const int* input_lengths,
              void* costs, cudnnTensorDescriptor_t gradient_layout, void* gradient, Unused /*work_bytes*/,
              Unused /*work*/) {
  if (label_lengths == nullptr || input_lengths == nullptr) api::reject_null("an array of lengths");
  find_loss(handle->queue(), *ctc, checked(x_layout->at(x, "the input")),
            {labels, label_lengths, input_lengths}, costs, gradient_layout, gradient);
}

void ctc_loss_of_host_labels(const Handle& handle, const Layout& x_layout, const void* x, const int* labels,
                             const int* label_lengths, const int* input_lengths, void* costs,
                             cudnnTensorDescriptor_t gradient_layout, void* gradient, Unused /*algorithm*/,
                             const Ctc& ctc, Unused /*work*/, Unused /*work_bytes*/) {
  const Tensor input = checked(x_layout->at(x, "the input"));
  const Size samples = input.sizes[1];
  CtcSettings settings = *ctc;
  settings.longest_label = 0;
  std::vector<int> all;
  Size total = 0;
  for (const int length : api::list_of(label_lengths, samples, "the array of label lengths")) {
    check_choice(length, 0, 1 << 20, "length of a label");
    settings.longest_label = std::max(settings.longest_label, length);
    total += all.emplace_back(length);
  }
  for (const int length : api::list_of(input_lengths, samples, "the array of input lengths"))
    check_choice(all.emplace_back(length), 0, input.sizes[0], "length of an input");
  for (const int label : api::list_of(labels, total, "the array of labels"))
    check_choice(all.emplace_back(label), 0, input.sizes[2] - 1, "label");
  const Queue queue = handle->queue();
  const library::Scratch copy(queue, all.size() * sizeof(int));
  int* lengths = copy.data<int>();
  queue.upload(lengths, std::move(all));
  find_loss(queue, settings, input, {lengths + 2 * samples, lengths, lengths + samples}, costs,
            gradient_layout, gradient);
}

}  // namespace anywarp::cudnn
