// On the CPU device, each worker gives pocketfft a share of the lines.

#include <algorithm>
#include <utility>

#include "api/blas/numbers.h"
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

// Roots of unity, each as the product of one from each of two short tables.
class Roots {
 public:
  explicit Roots(uint64_t order) {
    for (uint64_t power = 0; power < kFine; ++power) fine_.push_back(root_of_unity(power, order));
    for (uint64_t power = 0; power < order; power += kFine) coarse_.push_back(root_of_unity(power, order));
  }

  // Multiplies element j of the row by the root to the power of row * j.
  template <typename R>
  void turn(std::byte* data, uint64_t row, uint64_t length, bool is_inverse) const {
    using Wide = blas::Complex<double>;
    auto* values = reinterpret_cast<blas::Complex<R>*>(data);
    for (uint64_t j = 0; j < length; ++j) {
      const std::complex<double> a = coarse_[row * j / kFine], b = fine_[row * j % kFine];
      const Wide root = Wide(a.real(), a.imag()) * Wide(b.real(), b.imag());
      values[j] = values[j] * blas::Complex<R>(root.real, is_inverse ? -root.imaginary : root.imaginary);
    }
  }

 private:
  static constexpr uint64_t kFine = 1024;
  std::vector<std::complex<double>> fine_, coarse_;
};

// A few long lines would leave lanes and workers idle. So each is taken as a matrix, which is transformed
// down its columns, multiplied by roots, and transformed along its rows into its transpose.
class LongLineEngine final : public Engine {
 public:
  LongLineEngine(const Transform& transform, int64_t rows)
      : sizes_{transform.sizes[0], 1, rows, transform.sizes[3] / rows},
        steps_(packed_steps(sizes_, 2 * transform.real_bytes())) {}

  size_t work_bytes() const override { return sizes_[0] * steps_[0]; }

  void prepare(const library::Queue& /*queue*/) override {
    provider();
    roots_ = std::make_shared<const Roots>(sizes_[2] * sizes_[3]);
  }

  void run(const library::Queue& queue, const std::vector<AxisPass>& passes, std::byte* work) const override {
    AxisPass down = passes[0];
    std::ranges::copy(sizes_, down.sizes);
    AxisPass along = down;
    down.axis = 2;
    down.from.steps[2] = sizes_[3] * down.from.steps[3];
    along.from = down.to = array_at(work, steps_);
    along.to.steps[2] = std::exchange(along.to.steps[3], sizes_[2] * along.to.steps[3]);
    run_slices(queue, {down}, 3);

    std::vector<Operand> operands;
    add_operand(operands, passes[0], true);
    constexpr int64_t kRows = 4 * kLanes;
    const auto task = [along, roots = roots_](uint64_t index) {
      const AxisPass part = slice_of(along, 2, index * kRows, kRows);
      for (int64_t line = 0; line < part.sizes[0] * part.sizes[2]; ++line) {
        const int64_t row = line % part.sizes[2];
        std::byte* data =
            part.from.data + line / part.sizes[2] * part.from.steps[0] + row * part.from.steps[2];
        ((*roots).*(part.is_double ? &Roots::turn<double> : &Roots::turn<float>))(
            data, index * kRows + row, part.sizes[3], part.is_inverse);
      }
      transform_on_host(part);
    };
    queue.run_tasks(divide_up(sizes_[2], kRows), task, operands);
  }

 private:
  const Sizes sizes_, steps_;
  std::shared_ptr<const Roots> roots_;
};

}  // namespace

void transform_on_host(const AxisPass& pass) {
  if (!provider().transform(pass)) throw std::bad_alloc();
}

std::unique_ptr<Engine> make_host_engine(const Transform& transform) {
  const auto [batch, depth, height, length] = transform.sizes;
  if (transform.kind == Kind::Complex && depth * height == 1 && batch < kLanes && length >= 1 << 14) {
    for (auto rows = static_cast<int64_t>(std::sqrt(length)); rows >= 2 * kLanes; --rows) {
      if (length % rows == 0) return std::make_unique<LongLineEngine>(transform, rows);
    }
  }
  return std::make_unique<HostEngine>();
}

}  // namespace anywarp::cufft
