#include "api/cudnn/pointwise.h"

namespace anywarp::cudnn {
namespace {

struct Dimension {
  Size size;
  std::array<Size, Loop::kOperands> steps;
};

// From the output's fastest to its slowest, with neighbours joined where all operands allow.
std::vector<Dimension> dimensions_of(std::span<const Tensor> operands) {
  const Tensor& output = operands[0];
  for (const Tensor& operand : operands) check_stretches(operand, output);
  std::vector<Dimension> sorted, joined;
  for (int d = 0; d < output.rank; ++d) {
    Dimension dimension = {output.sizes[d], {}};
    for (size_t o = 0; o < operands.size(); ++o) {
      const Tensor& operand = operands[o];
      dimension.steps[o] = operand.sizes[d] == 1 ? 0 : operand.steps[d];
    }
    if (dimension.size != 1) sorted.push_back(dimension);
  }
  std::ranges::sort(sorted, {}, [](const Dimension& dimension) { return std::abs(dimension.steps[0]); });
  for (const Dimension& next : sorted) {
    const auto continues = [&](Size step, Size inner) { return step == inner * joined.back().size; };
    if (!joined.empty() && joined.back().size * next.size <= INT32_MAX &&
        std::ranges::equal(next.steps, joined.back().steps, continues)) {
      joined.back().size *= next.size;
    } else {
      joined.push_back(next);
    }
  }
  if (joined.empty()) joined.push_back({1, {}});
  return joined;
}

struct Family {
  const char* name;
  size_t fixed_from;
};
#define FAMILY(name, inputs, fixed_from) {#name, fixed_from},
constexpr Family kFamilies[] = {ANYWARP_POINTWISE_FAMILIES(FAMILY)};

}  // namespace

void run(const Queue& queue, Pointwise work, const Factors& factors, const Tensor& output,
         std::initializer_list<Tensor> inputs) {
  std::vector<Tensor> operands = {output};
  operands.insert(operands.end(), inputs);
  const std::vector<Dimension> dimensions = dimensions_of(operands);
  if (output.count() == 0) return;
  const Size length = dimensions[0].size, segments_each = divide_up(length, Loop::kSegment);
  Loop loop = {{},
               narrow(length),
               narrow(segments_each),
               narrow(output.count() / length * segments_each),
               static_cast<int>(dimensions.size()) - 1,
               {}};
  for (int d = 0; d < loop.rank; ++d) loop.row_counts[d] = narrow(dimensions[d + 1].size);

  const Family& family = kFamilies[work.family];
  bool is_dense = true, is_fixed = true;
  for (size_t o = 0; o < operands.size(); ++o) {
    if (operands[o].format != CUDA_R_8I) check_types(output, operands[o]);
    const Size step = dimensions[0].steps[o];
    loop.operands[o] = {operands[o].data, operands[o].format, step, {}};
    for (int d = 0; d < loop.rank; ++d) loop.operands[o].row_steps[d] = dimensions[d + 1].steps[o];
    is_dense &= operands[o].format == CUDA_R_32F && step == 1;
    is_fixed &= operands[o].format == CUDA_R_32F && step == (o < family.fixed_from ? 1 : 0);
  }
  work.alpha = factors.alpha;
  work.beta = factors.beta;
  launch(queue,
         fmt::format("{}{}", family.name,
                     is_dense   ? "_dense"
                     : is_fixed ? "_fixed"
                                : ""),
         output.compute(), Size{loop.segments} * 32, loop, work);
}

void blend(const Queue& queue, const Tensor& input, const Tensor& output, const Factors& factors) {
  run(queue, {}, factors, output, {input});
}

void clear(const Queue& queue, const Tensor& output) { blend(queue, output, output, {Scalar::of(0)}); }

Packed::Packed(const Queue& queue, const Tensor& input, bool has_channels_last)
    : queue_(queue), original_(input) {
  place(true, has_channels_last);
  if (copy_) blend(queue, input, tensor);
}

Packed::Packed(const Queue& queue, const Tensor& output, const Factors& factors, bool has_channels_last)
    : queue_(queue), original_(output), factors_(factors) {
  place(factors.is_plain(), has_channels_last);
}

void Packed::place(bool can_be_in_place, bool has_channels_last) {
  tensor = Tensor::packed(original_.compute(), original_.shape(), has_channels_last);
  const bool is_in_place =
      can_be_in_place && original_.format == tensor.format && original_.has_steps_of(tensor);
  tensor.data = is_in_place ? original_.data : copy_.emplace(queue_, tensor.bytes()).data();
}

void Packed::finish() const {
  if (copy_) blend(queue_, tensor, original_, factors_);
}

}  // namespace anywarp::cudnn
