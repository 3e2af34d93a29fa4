// The functions that --use_fast_math replaces, in terms of the approximate instructions.

namespace {

constexpr float kLog2OfE = 1.44269502f;
constexpr float kLog2OfTen = 3.32192802f;

}  // namespace

extern "C" {

float exp2f(float x) { return __nvvm_ex2_approx_ftz_f(x); }
float expf(float x) { return exp2f(x * kLog2OfE); }
float exp10f(float x) { return exp2f(x * kLog2OfTen); }

float log2f(float x) { return __nvvm_lg2_approx_ftz_f(x); }
float logf(float x) { return log2f(x) * 0.693147182f; }
float log10f(float x) { return log2f(x) * 0.301030010f; }

float powf(float x, float y) {
  if (__builtin_constant_p(y) && y == 2) return x * x;
  return exp2f(y * log2f(x));
}

float sinf(float x) { return __nvvm_sin_approx_ftz_f(x); }
float cosf(float x) { return __nvvm_cos_approx_ftz_f(x); }
float tanf(float x) { return __nvvm_div_approx_ftz_f(sinf(x), cosf(x)); }

void sincosf(float x, float* sine, float* cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}
}
