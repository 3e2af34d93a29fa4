// flags: --use_fast_math
// The approximate functions, by their own names and as replacements for the precise ones.

#include <cmath>

#include "harness.h"

// (device expression, host model), for x and y from 0.1 to 1.4.
#define ROWS(ROW)              \
  ROW(expf(x), exp(x))         \
  ROW(std::exp(-x), exp(-x))   \
  ROW(__expf(x), exp(x))       \
  ROW(exp10f(x), pow(10, x))   \
  ROW(__exp10f(x), pow(10, x)) \
  ROW(logf(x), log(x))         \
  ROW(__logf(x), log(x))       \
  ROW(log10f(x), log10(x))     \
  ROW(__log10f(x), log10(x))   \
  ROW(log2f(x), log2(x))       \
  ROW(powf(x, y), pow(x, y))   \
  ROW(__powf(x, y), pow(x, y)) \
  ROW(sinf(x), sin(x))         \
  ROW(__cosf(x), cos(x))       \
  ROW(tanf(x), tan(x))         \
  ROW(__tanf(x), tan(x))       \
  ROW(x / y, x / y)            \
  ROW(sqrtf(x), sqrt(x))       \
  ROW(erff(x), erf(x))         \
  ROW(x * 1e-39f * y > 0, false)

constexpr int kCount = 256;

__global__ void approximate(const float* in, float* out) {
  const float x = in[threadIdx.x], y = in[threadIdx.x + 1];
  out += threadIdx.x;
#define STORE(expression, model) *out = (expression), out += kCount;
  ROWS(STORE)
}

TEST_CASE(approximations_are_close) {
  const std::vector<float> values = Random(1).values<float>(kCount + 1, 0.1f, 1.4f);
  Buffer<float> in(values);
  Buffer<float> out(32 * kCount);
  approximate<<<1, kCount>>>(in, out);
  const std::vector<float> results = out.read();
  const float* row = results.data();
#define CHECK_ROW(expression, model)                                    \
  expect_near(                                                          \
      #expression, std::vector<float>(row, row + kCount),               \
      [&](size_t i) {                                                   \
        [[maybe_unused]] const double x = values[i], y = values[i + 1]; \
        return model;                                                   \
      },                                                                \
      5e-6);                                                            \
  row += kCount;
  ROWS(CHECK_ROW)
}
