#pragma once

// The OpenCL functions that the library takes from libclc, under their mangled names.
namespace anywarp::math::clc {

// A kernel may pass a value that it never set, and ignore the result. libclc declares that this cannot
// happen.
#define ANYWARP_ANY __attribute__((maybe_undef))

#define ANYWARP_CLC_UNARY(name, mangled)             \
  float name(ANYWARP_ANY float x) asm(#mangled "f"); \
  double name(ANYWARP_ANY double x) asm(#mangled "d");
#define ANYWARP_CLC_BINARY(name, mangled)                                  \
  float name(ANYWARP_ANY float x, ANYWARP_ANY float y) asm(#mangled "ff"); \
  double name(ANYWARP_ANY double x, ANYWARP_ANY double y) asm(#mangled "dd");

ANYWARP_CLC_UNARY(acos, _Z4acos)
ANYWARP_CLC_UNARY(acosh, _Z5acosh)
ANYWARP_CLC_UNARY(asin, _Z4asin)
ANYWARP_CLC_UNARY(asinh, _Z5asinh)
ANYWARP_CLC_UNARY(atan, _Z4atan)
ANYWARP_CLC_UNARY(atanh, _Z5atanh)
ANYWARP_CLC_UNARY(cbrt, _Z4cbrt)
ANYWARP_CLC_UNARY(cosh, _Z4cosh)
ANYWARP_CLC_UNARY(erf, _Z3erf)
ANYWARP_CLC_UNARY(erfc, _Z4erfc)
ANYWARP_CLC_UNARY(exp10, _Z5exp10)
ANYWARP_CLC_UNARY(exp2, _Z4exp2)
ANYWARP_CLC_UNARY(expm1, _Z5expm1)
ANYWARP_CLC_UNARY(lgamma, _Z6lgamma)
ANYWARP_CLC_UNARY(log10, _Z5log10)
ANYWARP_CLC_UNARY(log1p, _Z5log1p)
ANYWARP_CLC_UNARY(log2, _Z4log2)
ANYWARP_CLC_UNARY(sinh, _Z4sinh)
ANYWARP_CLC_UNARY(tan, _Z3tan)
ANYWARP_CLC_UNARY(tanh, _Z4tanh)
ANYWARP_CLC_BINARY(atan2, _Z5atan2)
ANYWARP_CLC_BINARY(pow, _Z3pow)

}  // namespace anywarp::math::clc
