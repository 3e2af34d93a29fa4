// The functions that --use_fast_math replaces, in terms of the approximate instructions.

extern "C" {

float exp2f(float x) { return __nvvm_ex2_approx_ftz_f(x); }
float expf(float x) { return __nvvm_ex2_approx_ftz_f(x * 1.44269502f); }
float exp10f(float x) { return __nvvm_ex2_approx_ftz_f(x * 3.32192802f); }

float log2f(float x) { return __nvvm_lg2_approx_ftz_f(x); }
float logf(float x) { return __nvvm_lg2_approx_ftz_f(x) * 0.693147182f; }
float log10f(float x) { return __nvvm_lg2_approx_ftz_f(x) * 0.301030010f; }

float powf(float x, float y) {
  if (__builtin_constant_p(y) && y == 2) return x * x;
  return __nvvm_ex2_approx_ftz_f(y * __nvvm_lg2_approx_ftz_f(x));
}

float sinf(float x) { return __nvvm_sin_approx_ftz_f(x); }
float cosf(float x) { return __nvvm_cos_approx_ftz_f(x); }
float tanf(float x) {
  return __nvvm_div_approx_ftz_f(__nvvm_sin_approx_ftz_f(x), __nvvm_cos_approx_ftz_f(x));
}

void sincosf(float x, float* sine, float* cosine) {
  *sine = __nvvm_sin_approx_ftz_f(x);
  *cosine = __nvvm_cos_approx_ftz_f(x);
}
}
