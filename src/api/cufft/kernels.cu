// cuFFT's kernels: a stage for each radix, in floats and doubles. A thread takes one butterfly.

#include "api/cufft/stage.h"

using namespace anywarp::cufft;
using anywarp::blas::Complex;
using anywarp::blas::conjugate;

namespace {

template <typename R>
ANYWARP_BOTH Complex<R> times_factor(const Lines& lines, uint32_t i, Complex<R> value) {
  if (lines.factors == nullptr) return value;
  const Complex<R> factor = static_cast<const Complex<R>*>(lines.factors)[i];
  return value * (lines.conjugates_factors ? conjugate(factor) : factor);
}

template <typename R>
ANYWARP_BOTH Complex<R> read(const Lines& lines, int64_t start, uint32_t i) {
  if (i >= lines.length) return R(0);
  const bool is_hermitian = lines.form == Lines::Hermitian,
             is_mirrored = is_hermitian && i > lines.length / 2;
  const int64_t at = start + (is_mirrored ? lines.length - i : i) * lines.step;
  const cudaDataType format = sizeof(R) == 8 ? CUDA_R_64F : lines.real_format;
  Complex<R> value = anywarp::blas::load<R>(lines.data, at, format);
  if (lines.form != Lines::Real && !(is_hermitian && (i == 0 || 2 * i == lines.length)))
    value.imaginary = anywarp::blas::load<R>(lines.data, at + 1, format);
  return times_factor(lines, i, is_mirrored ? conjugate(value) : value);
}

template <typename R>
ANYWARP_BOTH void write(const Lines& lines, int64_t start, uint32_t i, Complex<R> value) {
  if (i >= (lines.form == Lines::Hermitian ? lines.length / 2 + 1 : lines.length)) return;
  value = times_factor(lines, i, value);
  const int64_t at = start + i * lines.step;
  const cudaDataType format = sizeof(R) == 8 ? CUDA_R_64F : lines.real_format;
  anywarp::blas::store<R>(lines.data, at, format, value.real);
  if (lines.form != Lines::Real) anywarp::blas::store<R>(lines.data, at + 1, format, value.imaginary);
}

template <typename R, uint32_t kRadix>
ANYWARP_BOTH void butterfly(Complex<R> (&x)[kRadix], const Complex<R>* roots, uint32_t root_step) {
  if constexpr (kRadix == 4) {
    const Complex<R> a = x[0] + x[2], b = x[0] - x[2], c = x[1] + x[3], d = x[1] - x[3];
    const Complex<R> turned = {d.imaginary, -d.real};
    x[0] = a + c, x[1] = b + turned, x[2] = a - c, x[3] = b - turned;
  } else if constexpr (kRadix == 2) {
    const Complex<R> first = x[0];
    x[0] = first + x[1], x[1] = first - x[1];
  } else {
    Complex<R> sums[kRadix];
#pragma unroll
    for (uint32_t k = 0; k < kRadix; ++k) {
      sums[k] = x[0];
#pragma unroll
      for (uint32_t r = 1; r < kRadix; ++r)
        sums[k] = sums[k] + (k == 0 ? x[r] : x[r] * roots[k * r % kRadix * root_step]);
    }
#pragma unroll
    for (uint32_t k = 0; k < kRadix; ++k) x[k] = sums[k];
  }
}

template <typename R, uint32_t kRadix>
__device__ __forceinline__ void run_stage(const Stage& stage) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x, span = stage.length / kRadix;
  if (index >= stage.butterflies) return;
  const uint32_t j = index / stage.lines_together % span;
  const uint32_t line =
      index / stage.lines_together / span * stage.lines_together + index % stage.lines_together;
  const auto start_in = [&](const Lines& lines) {
    const uint32_t* counts = stage.line_counts;
    return line % counts[2] * lines.line_steps[2] + line / counts[2] % counts[1] * lines.line_steps[1] +
           line / counts[2] / counts[1] * lines.line_steps[0];
  };
  const auto oriented = [&](Complex<R> value) { return stage.is_inverse ? conjugate(value) : value; };
  const auto* roots = static_cast<const Complex<R>*>(stage.roots);
  const uint32_t k = j % stage.done;

  Complex<R> x[kRadix];
#pragma unroll
  for (uint32_t r = 0; r < kRadix; ++r) {
    x[r] = oriented(read<R>(stage.from, start_in(stage.from), j + r * span));
    if (r > 0 && stage.done > 1) x[r] = x[r] * roots[r * k * (span / stage.done)];
  }
  butterfly(x, roots, span);
#pragma unroll
  for (uint32_t r = 0; r < kRadix; ++r)
    write(stage.to, start_in(stage.to), (j - k) * kRadix + k + r * stage.done, oriented(x[r]));
}

}  // namespace

#define STAGE(radix)                                                                                      \
  extern "C" __global__ void fft_stage_##radix##_S(const Stage stage) { run_stage<float, radix>(stage); } \
  extern "C" __global__ void fft_stage_##radix##_D(const Stage stage) { run_stage<double, radix>(stage); }
STAGE(1)
STAGE(2)
STAGE(3)
STAGE(4)
STAGE(5)
STAGE(7)
