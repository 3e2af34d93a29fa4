// Transforms as kernels. A length with a prime factor above 7 becomes a convolution with a chirp, by
// Bluestein's method.

#include <bit>

#include "api/cufft/stage.h"
#include "api/cufft/transform.h"
#include "api/library/exports.h"

namespace anywarp {
std::string_view cufft_kernels_ptx();
}

namespace anywarp::cufft {
namespace {

using Table = std::vector<std::complex<double>>;

// There are at least two, so that no stage both reads and writes the program's memory. Empty for a length
// that has other factors.
std::vector<uint32_t> radixes_of(uint64_t length) {
  std::vector<uint32_t> radixes;
  for (const uint32_t radix : kRadixes) {
    for (; length % radix == 0; length /= radix) radixes.push_back(radix);
  }
  if (length > 1) return {};
  while (radixes.size() < 2) radixes.push_back(1);
  return radixes;
}

// The length of the transforms that the stages compute.
uint64_t working_length(uint64_t length) {
  return radixes_of(length).empty() ? std::bit_ceil(2 * length - 1) : length;
}

// The roots; then, for a convolution, the chirp and the spectrum of its conjugate.
Table table_for(uint64_t length) {
  const uint64_t padded = working_length(length);
  Table table(padded);
  for (uint64_t i = 0; i < padded; ++i) table[i] = root_of_unity(i, padded);
  if (padded == length) return table;
  table.resize(2 * padded + length);
  std::complex<double>*chirp = &table[padded], *spectrum = chirp + length;
  for (uint64_t i = 0; i < length; ++i) {
    chirp[i] = root_of_unity(i * i % (2 * length), 2 * length);
    spectrum[i] = spectrum[(padded - i) % padded] = std::conj(chirp[i]) / static_cast<double>(padded);
  }
  const Array array = array_at(spectrum, {0, 0, 0, sizeof *spectrum});
  transform_on_host({Kind::Complex, true, false, 3, {1, 1, 1, static_cast<int64_t>(padded)}, array, array});
  return table;
}

class KernelEngine final : public Engine {
 public:
  explicit KernelEngine(const Transform& transform) : transform_(transform) {
    for (int axis = 1; axis < kDimensions; ++axis) {
      Sizes sizes = transform.stored_sizes();
      sizes[axis] = static_cast<int64_t>(working_length(transform.sizes[axis]));
      if (product_of(sizes) > INT32_MAX)
        library::refuse(CUFFT_NOT_SUPPORTED, "kernels cannot transform more than 2^31 elements at once");
      buffer_bytes_ = std::max<size_t>(buffer_bytes_, product_of(sizes) * complex_bytes());
    }
  }

  size_t work_bytes() const override { return 2 * buffer_bytes_; }

  void prepare(const library::Queue& queue) override {
    for (int axis = 1; axis < kDimensions; ++axis) {
      Table table = table_for(transform_.sizes[axis]);
      tables_[axis] = library::DeviceMemory(table.size() * complex_bytes());
      if (transform_.is_double()) {
        queue.upload(tables_[axis].data<std::complex<double>>(), std::move(table));
      } else {
        queue.upload(tables_[axis].data<std::complex<float>>(), {table.begin(), table.end()});
      }
    }
  }

  void run(const library::Queue& queue, const std::vector<AxisPass>& passes, std::byte* work) const override {
    for (const AxisPass& pass : passes) run_pass(queue, pass, work);
  }

 private:
  size_t complex_bytes() const { return transform_.is_double() ? 16 : 8; }

  static Lines lines_of(const Array& array, const AxisPass& pass, cudaDataType format, int64_t real_bytes) {
    Lines lines = {array.data,
                   format,
                   Lines::Complex,
                   array.steps[pass.axis] / real_bytes,
                   {},
                   static_cast<uint32_t>(pass.sizes[pass.axis])};
    for (int d = 0; d < 3; ++d) lines.line_steps[d] = array.steps[d + (d >= pass.axis)] / real_bytes;
    return lines;
  }

  void run_pass(const library::Queue& queue, const AxisPass& pass, std::byte* work) const {
    Lines input = lines_of(pass.from, pass, transform_.real_format, transform_.real_bytes());
    Lines output = lines_of(pass.to, pass, transform_.real_format, transform_.real_bytes());
    if (pass.kind == Kind::FromReal) input.form = Lines::Real, output.form = Lines::Hermitian;
    if (pass.kind == Kind::ToReal) input.form = Lines::Hermitian, output.form = Lines::Real;

    const uint32_t length = input.length, padded = working_length(length);
    Sizes sizes = std::to_array(pass.sizes);
    sizes[pass.axis] = padded;
    Lines buffer =
        lines_of(array_at(work, packed_steps(sizes, 2)), pass, pass.is_double ? CUDA_R_64F : CUDA_R_32F, 1);
    buffer.length = padded;

    const std::byte* table = tables_[pass.axis].data();
    Stage stage = {input,          {}, table, padded, 1, {}, static_cast<uint32_t>(buffer.step / 2), 0,
                   pass.is_inverse};
    for (int d = 0; d < 3; ++d) stage.line_counts[d] = pass.sizes[d + (d >= pass.axis)];
    const auto next_buffer = [&] {
      buffer.data = buffer.data == work ? work + buffer_bytes_ : work;
      return buffer;
    };
    // Its last stage writes last().
    const auto run_stages = [&](auto last) {
      const std::vector<uint32_t> radixes = radixes_of(padded);
      stage.done = 1;
      for (const uint32_t& radix : radixes) {
        stage.to = &radix == &radixes.back() ? last() : next_buffer();
        stage.butterflies = product_of(sizes) / radix;
        launch(queue, radix, stage);
        stage.done *= radix;
        stage.from = buffer;
      }
    };

    if (padded != length) {
      const auto with_factors = [&](Lines lines, uint64_t first) {
        lines.factors = table + first * complex_bytes();
        lines.conjugates_factors = pass.is_inverse;
        return lines;
      };
      stage.from = with_factors(input, padded);
      stage.is_inverse = false;
      run_stages([&] { return with_factors(next_buffer(), padded + length); });
      stage.is_inverse = true;
      output = with_factors(output, padded);
    }
    run_stages([&] { return output; });
  }

  void launch(const library::Queue& queue, uint32_t radix, const Stage& stage) const {
    static auto& kernels = *new library::Kernels(cufft_kernels_ptx());
    queue.launch(kernels, fmt::format("fft_stage_{}_{}", radix, transform_.is_double() ? 'D' : 'S'),
                 {library::divide_up(stage.butterflies, 256)}, stage);
  }

  const Transform transform_;
  size_t buffer_bytes_ = 0;
  std::array<library::DeviceMemory, kDimensions> tables_;
};

}  // namespace

std::unique_ptr<Engine> make_kernel_engine(const Transform& transform) {
  return std::make_unique<KernelEngine>(transform);
}

}  // namespace anywarp::cufft
