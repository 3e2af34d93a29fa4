#pragma once

// What the library operations share. They are inlined into kernels and vectorised, so each must compile to
// one basic block with no loads and no calls but to LLVM's element-wise intrinsics. tests/ptx checks that.

#define OPERATION extern "C"
#define HELPER [[gnu::always_inline]] inline

using u16 = __UINT16_TYPE__;
using u32 = __UINT32_TYPE__;
using u64 = __UINT64_TYPE__;
using s32 = __INT32_TYPE__;
using s64 = __INT64_TYPE__;

constexpr u32 kSignF32 = 0x80000000;
constexpr float kInfinity = __builtin_inff();

// Unlike ?:, this evaluates both values, which leaves the compiler nothing to branch around.
template <typename T>
HELPER T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

HELPER u32 bits_of(float x) { return __builtin_bit_cast(u32, x); }
HELPER u64 bits_of(double x) { return __builtin_bit_cast(u64, x); }
HELPER float from_bits(u32 bits) { return __builtin_bit_cast(float, bits); }
HELPER double from_bits(u64 bits) { return __builtin_bit_cast(double, bits); }

template <typename T>
HELPER T abs(T x) {
  return __builtin_elementwise_abs(x);
}

template <typename T>
HELPER T fma(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}

template <typename T>
HELPER T copysign(T magnitude, T sign) {
  return __builtin_elementwise_copysign(magnitude, sign);
}

// These three pass a NaN in `x` through.
template <typename T>
HELPER T at_most(T x, T limit) {
  return select(limit < x, limit, x);
}

template <typename T>
HELPER T at_least(T x, T limit) {
  return select(limit > x, limit, x);
}

template <typename T>
HELPER T clamp(T x, T low, T high) {
  return at_most(at_least(x, low), high);
}
