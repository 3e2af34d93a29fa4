// The provider of transforms on the host. Its own cache keeps the plans.

#define POCKETFFT_NO_MULTITHREADING
#define POCKETFFT_CACHE_SIZE 64
#include ANYWARP_POCKETFFT
#include "api/cufft/axis.h"

namespace anywarp::cufft {
namespace {

template <typename R>
void transform_as(const AxisPass& pass) {
  using Complex = std::complex<R>;
  const pocketfft::shape_t shape(pass.sizes, pass.sizes + kDimensions);
  const pocketfft::stride_t from(pass.from.steps, pass.from.steps + kDimensions);
  const pocketfft::stride_t to(pass.to.steps, pass.to.steps + kDimensions);
  const auto axis = static_cast<size_t>(pass.axis);
  const auto* input = reinterpret_cast<const Complex*>(pass.from.data);
  auto* output = reinterpret_cast<Complex*>(pass.to.data);
  if (pass.kind == Kind::Complex) {
    pocketfft::c2c(shape, from, to, {axis}, !pass.is_inverse, input, output, R(1));
  } else if (pass.kind == Kind::FromReal) {
    pocketfft::r2c(shape, from, to, axis, true, reinterpret_cast<const R*>(input), output, R(1));
  } else {
    pocketfft::c2r(shape, from, to, axis, false, input, reinterpret_cast<R*>(output), R(1));
  }
}

bool transform(const AxisPass& pass) try {
  (pass.is_double ? transform_as<double> : transform_as<float>)(pass);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace
}  // namespace anywarp::cufft

extern "C" __attribute__((visibility("default")))
const anywarp::cufft::Provider anywarpProvider_v1 = {anywarp::cufft::transform};
