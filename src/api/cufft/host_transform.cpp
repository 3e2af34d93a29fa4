// On the CPU device, each worker gives pocketfft a share of the lines.

#include <algorithm>

#include "api/cufft/transform.h"
#include "api/library/exports.h"
#include "api/library/provider.h"

namespace anywarp::cufft {
namespace {

using library::divide_up;

const Provider& provider() {
  static const Provider* const table = [] {
    const char* file = "pocketfft.so";
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) file = "pocketfft_avx2.so";
#endif
    std::string why;
    const void* found = library::open_provider(file, why);
    if (found == nullptr) library::refuse(CUFFT_SETUP_FAILED, "{}", why);
    return static_cast<const Provider*>(found);
  }();
  return *table;
}

// pocketfft puts neighbouring lines in the lanes of its vectors.
constexpr int64_t kLanes = 8;

int64_t lines_of(const AxisPass& pass) {
  return pass.sizes[0] * pass.sizes[1] * pass.sizes[2] * pass.sizes[3] / pass.sizes[pass.axis];
}

AxisPass slice_of(AxisPass pass, int dimension, int64_t first, int64_t count) {
  pass.sizes[dimension] = std::min(count, pass.sizes[dimension] - first);
  pass.from.data += first * pass.from.steps[dimension];
  pass.to.data += first * pass.to.steps[dimension];
  return pass;
}

// The extent of a slice along `dimension`.
int64_t share_of(const AxisPass& pass, int dimension, int64_t workers) {
  constexpr int64_t kLeastElements = 4096;
  const int64_t size = pass.sizes[dimension], lines_each = lines_of(pass) / size;
  const int64_t share =
      std::max(divide_up(size, workers), kLeastElements / (lines_each * pass.sizes[pass.axis]));
  return lines_each == 1 && size > kLanes ? divide_up(share, kLanes) * kLanes : share;
}

// For `anywarp check`, which can follow only packed arrays.
void add_operand(std::vector<Operand>& operands, const AxisPass& pass, bool is_written) {
  const bool is_real = pass.kind == (is_written ? Kind::ToReal : Kind::FromReal);
  const Array& array = is_written ? pass.to : pass.from;
  int64_t bytes = (pass.is_double ? 8 : 4) * (is_real ? 1 : 2);
  for (int d = kDimensions - 1; d >= 0; --d) {
    const bool is_halved = d == pass.axis && pass.kind != Kind::Complex && !is_real;
    if (pass.sizes[d] > 1 && array.steps[d] != bytes) return;
    bytes *= is_halved ? pass.sizes[d] / 2 + 1 : pass.sizes[d];
  }
  operands.push_back(
      library::contiguous(is_written ? "the output" : "the input", is_written, array.data, bytes));
}

// The passes, one after the other, for each slice along a dimension that none of them transforms.
void run_slices(const library::Queue& queue, std::vector<AxisPass> passes, int dimension) {
  std::vector<Operand> operands;
  add_operand(operands, passes.front(), false);
  add_operand(operands, passes.back(), true);
  const int64_t share = share_of(passes[0], dimension, queue.workers());
  const int64_t slices = divide_up(passes[0].sizes[dimension], share);
  const auto task = [passes = std::move(passes), dimension, share](uint64_t index) {
    for (const AxisPass& pass : passes) transform_on_host(slice_of(pass, dimension, index * share, share));
  };
  queue.run_tasks(slices, task, operands);
}

// The outermost dimension that shares out evenly, or else the largest.
int dimension_to_slice(const AxisPass& pass, int64_t workers) {
  int best = 0;
  for (int d = 0; d < kDimensions; ++d) {
    if (d == pass.axis) continue;
    if (pass.sizes[d] % workers == 0 || pass.sizes[d] >= 8 * workers) return d;
    if (pass.sizes[d] > pass.sizes[best]) best = d;
  }
  return best;
}

class HostEngine final : public Engine {
 public:
  size_t work_bytes() const override { return 0; }
  void prepare(const library::Queue& /*queue*/) override { provider(); }

  void run(const library::Queue& queue, const std::vector<AxisPass>& passes,
           std::byte* /*work*/) const override {
    if (dimension_to_slice(passes[0], queue.workers()) == 0) return run_slices(queue, passes, 0);
    for (const AxisPass& pass : passes) run_slices(queue, {pass}, dimension_to_slice(pass, queue.workers()));
  }
};

}  // namespace

void transform_on_host(const AxisPass& pass) {
  if (!provider().transform(pass)) throw std::bad_alloc();
}

std::unique_ptr<Engine> make_host_engine() { return std::make_unique<HostEngine>(); }

}  // namespace anywarp::cufft
