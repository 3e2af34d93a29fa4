extern "C" {
float clc_acosf(float x) asm("_Z4acosf");
float acosf(float x) { return clc_acosf(x); }
double clc_acos(double x) asm("_Z4acosd");
double acos(double x) { return clc_acos(x); }
float clc_acoshf(float x) asm("_Z5acoshf");
float acoshf(float x) { return clc_acoshf(x); }
double clc_acosh(double x) asm("_Z5acoshd");
double acosh(double x) { return clc_acosh(x); }
float clc_asinf(float x) asm("_Z4asinf");
float asinf(float x) { return clc_asinf(x); }
double clc_asin(double x) asm("_Z4asind");
double asin(double x) { return clc_asin(x); }
float clc_asinhf(float x) asm("_Z5asinhf");
float asinhf(float x) { return clc_asinhf(x); }
double clc_asinh(double x) asm("_Z5asinhd");
double asinh(double x) { return clc_asinh(x); }
float clc_atanf(float x) asm("_Z4atanf");
float atanf(float x) { return clc_atanf(x); }
double clc_atan(double x) asm("_Z4atand");
double atan(double x) { return clc_atan(x); }
float clc_atanhf(float x) asm("_Z5atanhf");
float atanhf(float x) { return clc_atanhf(x); }
double clc_atanh(double x) asm("_Z5atanhd");
double atanh(double x) { return clc_atanh(x); }
float clc_cbrtf(float x) asm("_Z4cbrtf");
float cbrtf(float x) { return clc_cbrtf(x); }
double clc_cbrt(double x) asm("_Z4cbrtd");
double cbrt(double x) { return clc_cbrt(x); }
float clc_cosf(float x) asm("_Z3cosf");
float cosf(float x) { return clc_cosf(x); }
double clc_cos(double x) asm("_Z3cosd");
double cos(double x) { return clc_cos(x); }
float clc_coshf(float x) asm("_Z4coshf");
float coshf(float x) { return clc_coshf(x); }
double clc_cosh(double x) asm("_Z4coshd");
double cosh(double x) { return clc_cosh(x); }
float clc_erff(float x) asm("_Z3erff");
float erff(float x) { return clc_erff(x); }
double clc_erf(double x) asm("_Z3erfd");
double erf(double x) { return clc_erf(x); }
float clc_erfcf(float x) asm("_Z4erfcf");
float erfcf(float x) { return clc_erfcf(x); }
double clc_erfc(double x) asm("_Z4erfcd");
double erfc(double x) { return clc_erfc(x); }
float clc_expf(float x) asm("_Z3expf");
float expf(float x) { return clc_expf(x); }
double clc_exp(double x) asm("_Z3expd");
double exp(double x) { return clc_exp(x); }
float clc_exp10f(float x) asm("_Z5exp10f");
float exp10f(float x) { return clc_exp10f(x); }
double clc_exp10(double x) asm("_Z5exp10d");
double exp10(double x) { return clc_exp10(x); }
float clc_exp2f(float x) asm("_Z4exp2f");
float exp2f(float x) { return clc_exp2f(x); }
double clc_exp2(double x) asm("_Z4exp2d");
double exp2(double x) { return clc_exp2(x); }
float clc_expm1f(float x) asm("_Z5expm1f");
float expm1f(float x) { return clc_expm1f(x); }
double clc_expm1(double x) asm("_Z5expm1d");
double expm1(double x) { return clc_expm1(x); }
float clc_lgammaf(float x) asm("_Z6lgammaf");
float lgammaf(float x) { return clc_lgammaf(x); }
double clc_lgamma(double x) asm("_Z6lgammad");
double lgamma(double x) { return clc_lgamma(x); }
float clc_logf(float x) asm("_Z3logf");
float logf(float x) { return clc_logf(x); }
double clc_log(double x) asm("_Z3logd");
double log(double x) { return clc_log(x); }
float clc_log10f(float x) asm("_Z5log10f");
float log10f(float x) { return clc_log10f(x); }
double clc_log10(double x) asm("_Z5log10d");
double log10(double x) { return clc_log10(x); }
float clc_log1pf(float x) asm("_Z5log1pf");
float log1pf(float x) { return clc_log1pf(x); }
double clc_log1p(double x) asm("_Z5log1pd");
double log1p(double x) { return clc_log1p(x); }
float clc_log2f(float x) asm("_Z4log2f");
float log2f(float x) { return clc_log2f(x); }
double clc_log2(double x) asm("_Z4log2d");
double log2(double x) { return clc_log2(x); }
float clc_sinf(float x) asm("_Z3sinf");
float sinf(float x) { return clc_sinf(x); }
double clc_sin(double x) asm("_Z3sind");
double sin(double x) { return clc_sin(x); }
float clc_sinhf(float x) asm("_Z4sinhf");
float sinhf(float x) { return clc_sinhf(x); }
double clc_sinh(double x) asm("_Z4sinhd");
double sinh(double x) { return clc_sinh(x); }
float clc_tanf(float x) asm("_Z3tanf");
float tanf(float x) { return clc_tanf(x); }
double clc_tan(double x) asm("_Z3tand");
double tan(double x) { return clc_tan(x); }
float clc_tanhf(float x) asm("_Z4tanhf");
float tanhf(float x) { return clc_tanhf(x); }
double clc_tanh(double x) asm("_Z4tanhd");
double tanh(double x) { return clc_tanh(x); }
float clc_tgammaf(float x) asm("_Z6tgammaf");
float tgammaf(float x) { return clc_tgammaf(x); }
double clc_tgamma(double x) asm("_Z6tgammad");
double tgamma(double x) { return clc_tgamma(x); }
float clc_atan2f(float x, float y) asm("_Z5atan2ff");
float atan2f(float x, float y) { return clc_atan2f(x, y); }
double clc_atan2(double x, double y) asm("_Z5atan2dd");
double atan2(double x, double y) { return clc_atan2(x, y); }
float clc_fmodf(float x, float y) asm("_Z4fmodff");
float fmodf(float x, float y) { return clc_fmodf(x, y); }
double clc_fmod(double x, double y) asm("_Z4fmoddd");
double fmod(double x, double y) { return clc_fmod(x, y); }
float clc_hypotf(float x, float y) asm("_Z5hypotff");
float hypotf(float x, float y) { return clc_hypotf(x, y); }
double clc_hypot(double x, double y) asm("_Z5hypotdd");
double hypot(double x, double y) { return clc_hypot(x, y); }
float clc_powf(float x, float y) asm("_Z3powff");
float powf(float x, float y) { return clc_powf(x, y); }
double clc_pow(double x, double y) asm("_Z3powdd");
double pow(double x, double y) { return clc_pow(x, y); }
float clc_remainderf(float x, float y) asm("_Z9remainderff");
float remainderf(float x, float y) { return clc_remainderf(x, y); }
double clc_remainder(double x, double y) asm("_Z9remainderdd");
double remainder(double x, double y) { return clc_remainder(x, y); }
float rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
double rsqrt(double x) { return 1 / __builtin_sqrt(x); }
}
