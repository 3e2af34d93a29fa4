// Shares a convolution out among the CPU's workers, by samples and by channels.

#include <dlfcn.h>

#include "api/cudnn/convolution.h"
#include "api/cudnn/onednn.h"
#include "api/library/provider.h"

namespace anywarp::cudnn {
namespace {

const Provider* provider() {
  static const auto* const table = [] {
    std::string why;
    // PyTorch has another version of its own.
    const bool has_rival = dlsym(RTLD_DEFAULT, "dnnl_engine_create") != nullptr;
    const void* found = library::open_provider("onednn.so", why, has_rival);
    if (found == nullptr)
      fmt::print(stderr, "anywarp: warning: convolutions are slower without oneDNN: {}\n", why);
    return static_cast<const Provider*>(found);
  }();
  return table;
}

// The channels that are shared out are whole groups if there are several, or else those of the result.
struct Split {
  Size samples, channels;  // of one part
};

Size channels_to_share(const Convolution& whole) {
  return whole.groups > 1 ? whole.groups : whole.w.sizes[whole.direction == Direction::BackwardData ? 1 : 0];
}

Convolution part_of(Convolution part, const Split& split, Size sample_part, Size channel_part) {
  const Size inputs = part.w.sizes[1], outputs = part.w.sizes[0] / part.groups,
             first = channel_part * split.channels;
  part.x = part.x.slice(0, sample_part * split.samples, split.samples);
  part.y = part.y.slice(0, sample_part * split.samples, split.samples);
  if (part.groups > 1) {
    part.x = part.x.slice(1, first * inputs, split.channels * inputs);
    part.y = part.y.slice(1, first * outputs, split.channels * outputs);
    part.w = part.w.slice(0, first * outputs, split.channels * outputs);
    part.groups = part.w.sizes[0] / outputs;
  } else if (part.direction == Direction::BackwardData) {
    part.x = part.x.slice(1, first, split.channels);
    part.w = part.w.slice(1, first, split.channels);
  } else {
    part.y = part.y.slice(1, first, split.channels);
    part.w = part.w.slice(0, first, split.channels);
  }
  return part;
}

// The split whose largest part takes least time, where a number that is reordered counts as 48
// multiplications.
Split choose_split(const Convolution& whole, Size workers) {
  constexpr Size kBlock = 16, kLeastWork = 400'000;
  const Size samples = whole.x.sizes[0], channels = channels_to_share(whole);
  const Size grain = whole.groups > 1 && whole.w.sizes[1] > 1 ? 1 : kBlock;
  const auto cost = [&](const Split& split) {
    const Convolution part = part_of(whole, split, 0, 0);
    const bool is_summed = whole.direction == Direction::BackwardFilter && split.samples < samples;
    return part.y.count() * part.w.count(1) +
           48 * (part.x.count() + part.y.count() + part.w.count() * (is_summed ? 3 : 1));
  };
  Split best = {samples, channels};
  workers = std::clamp<Size>(cost(best) / kLeastWork, 1, workers);
  for (Size parts = workers; parts >= 1; --parts) {
    const Split split = {divide_up(samples, parts), divide_up(channels, workers / parts * grain) * grain};
    if (cost(split) < cost(best)) best = split;
  }
  return best;
}

void convolve(const Convolution& part) {
  HostSlice slice = {
      part.x.sizes[0], part.groups,    part.w.sizes[1],  part.w.sizes[0] / part.groups, {}, {}, {},
      part.window,     part.direction, part.spatial_rank};
  std::copy_n(part.x.steps.begin(), 5, slice.x_steps);
  std::copy_n(part.w.steps.begin(), 5, slice.w_steps);
  std::copy_n(part.y.steps.begin(), 5, slice.y_steps);
  const auto floats = [](const Tensor& tensor) { return static_cast<float*>(tensor.data); };
  if (const char* failure = provider()->convolve(slice, floats(part.x), floats(part.w), floats(part.y)))
    throw std::runtime_error(failure);
}

void run_parts(const Queue& queue, const Convolution& whole) {
  const Split split = choose_split(whole, queue.workers());
  const Size sample_parts = divide_up(whole.x.sizes[0], split.samples),
             channel_parts = divide_up(channels_to_share(whole), split.channels);
  std::vector<Operand> operands;
  for (const Tensor* tensor : {&whole.x, &whole.w, &whole.y}) {
    if (tensor != &whole.output())
      operands.push_back(library::contiguous("an input", false, tensor->data, tensor->bytes()));
  }
  operands.push_back(library::contiguous("the output", true, whole.output().data, whole.output().bytes()));

  // Each later part of the samples has its own gradient of the filter, which is added afterwards.
  const Size weights = whole.w.count(),
             extra = whole.direction == Direction::BackwardFilter ? sample_parts - 1 : 0;
  const library::Scratch partial_sums(queue, extra * weights * sizeof(float));
  float* const partial = partial_sums.data<float>();
  const auto task = [=](uint64_t index) {
    Convolution own = whole;
    const Size sample_part = index / channel_parts;
    if (extra > 0 && sample_part > 0) own.w.data = partial + (sample_part - 1) * weights;
    convolve(part_of(own, split, sample_part, index % channel_parts));
  };
  queue.run_tasks(sample_parts * channel_parts, task, operands);

  constexpr Size kRun = 16'384;
  queue.run_tasks(extra > 0 ? divide_up(weights, kRun) : 0,
                  [=, sums = static_cast<float*>(whole.w.data)](uint64_t index) {
                    const Size first = index * kRun, end = std::min(first + kRun, weights);
                    for (Size part = 0; part < extra; ++part) {
                      for (Size i = first; i < end; ++i) sums[i] += partial[part * weights + i];
                    }
                  });
}

}  // namespace

bool try_on_host(const Queue& queue, const Convolution& convolution, const Factors& factors) {
  if (queue.workers() == 0 || convolution.x.compute() != CUDA_R_32F || provider() == nullptr) return false;
  const auto pack = [&](const Tensor& tensor) {
    return &tensor == &convolution.output() ? Packed(queue, tensor, factors, tensor.has_channels_last())
                                            : Packed(queue, tensor, tensor.has_channels_last());
  };
  const Packed x = pack(convolution.x), w = pack(convolution.w), y = pack(convolution.y);
  Convolution packed = convolution;
  packed.x = x.tensor, packed.w = w.tensor, packed.y = y.tensor;
  run_parts(queue, packed);
  (convolution.direction == Direction::Forward        ? y
   : convolution.direction == Direction::BackwardData ? x
                                                      : w)
      .finish();
  return true;
}

}  // namespace anywarp::cudnn
