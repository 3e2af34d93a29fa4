// Sine and cosine: |x| = k pi/2 + r, both polynomials in r, and a choice between them by k.

#include "elementary.h"

namespace anywarp::math {
namespace {

template <typename T>
constexpr int kWidth = 8 * sizeof(T);

// pi/2 as a sum of three numbers.
template <typename T>
constexpr T kHalfPi[] = {1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33};
template <>
constexpr float kHalfPi<float>[] = {1.57079637f, -4.37113883e-08f, -1.71512451e-15f};

// The binary digits of 2/pi, after 64 zeros.
constexpr u64 kTwoOverPi[] = {0,
                              0xA2F9836E4E441529,
                              0xFC2757D1F534DDC0,
                              0xDB6295993C439041,
                              0xFE5163ABDEBBC561,
                              0xB7246E3A424DD2E0,
                              0x06492EEA09D1921C,
                              0xFE1DEB1CB129A73E,
                              0xE88235F52EBB4484,
                              0xE99C7026B45F7E41,
                              0x3991D639835339F4,
                              0x9C845F8BBDF9283B,
                              0x1FF897FFDE05980F,
                              0xEF2F118B5A0A6D1F,
                              0x6D367ECF27CB09B7,
                              0x4F463F669E5FEA2D,
                              0x7527BAC7EBE5F17B,
                              0x3D0739F78A5292EA,
                              0x6BFB5FB11F8D5D08,
                              0x56033046FC7B6BAB};

template <typename T>
struct Reduced {
  Bits<T> k;  // only its low two bits count
  T r;
};

ANYWARP_INLINE u64 digits_from(u32 position) {
  const u64* words = kTwoOverPi + position / 64;
  return words[0] << position % 64 | words[1] >> 1 >> (63 - position % 64);
}

// The top bits of significand * (the digits from `position` on), as a fraction of 4.
ANYWARP_INLINE u64 turns(u32 significand, u32 position) {
  return significand * digits_from(position) + (significand * (digits_from(position + 64) >> 32) >> 32);
}

ANYWARP_INLINE __uint128_t turns(u64 significand, u32 position) {
  const __uint128_t wide = significand;
  return (wide * digits_from(position) << 64) + wide * digits_from(position + 64) +
         (wide * digits_from(position + 128) >> 64);
}

// Payne and Hanek's reduction: the digits of 2/pi that would only add whole turns are skipped.
template <typename T>
ANYWARP_INLINE Reduced<T> reduce_large(T a) {
  constexpr int kShift = Format<T>::kFractionBits;
  constexpr Bits<T> kLeadingOne = Bits<T>(1) << kShift;
  const u32 position = static_cast<u32>(to_bits(a) >> kShift) - (Format<T>::kBias + kShift) - 2 + 64;
  const auto product = turns((to_bits(a) & (kLeadingOne - 1)) | kLeadingOne, position);

  const bool rounds_up = (product >> (2 * kWidth<T> - 3) & 1) != 0;
  const auto fraction = select(rounds_up, -(product << 2), product << 2);
  // The top word goes in two parts, the first of which converts exactly.
  constexpr Bits<T> kSpare = (Bits<T>(1) << (kWidth<T> - kShift - 1)) - 1;
  const auto top = static_cast<Bits<T>>(fraction >> kWidth<T>);
  const T unit = power_of_two<T>(-kWidth<T>);
  const T high = static_cast<T>(top & ~kSpare);
  const T low = fused(static_cast<T>(static_cast<Bits<T>>(fraction)), unit, static_cast<T>(top & kSpare));
  const T r = fused(high, kHalfPi<T>[0], fused(low, kHalfPi<T>[0], high * kHalfPi<T>[1])) * unit;
  // a * 0 makes infinity a NaN.
  return {static_cast<Bits<T>>(product >> (2 * kWidth<T> - 2)) + rounds_up, select(rounds_up, -r, r) + a * 0};
}

template <typename T>
ANYWARP_INLINE Reduced<T> reduce(T a) {
  const T rounded = fused(a, 0.6366197723675814, kRounder<T>);
  const T k = rounded - kRounder<T>;
  Reduced<T> reduced = {to_bits(rounded),
                        fused(k, -kHalfPi<T>[2], fused(k, -kHalfPi<T>[1], fused(k, -kHalfPi<T>[0], a)))};
  if (a > T(kIsFloat<T> ? 1e5 : 2e9)) [[unlikely]]
    reduced = reduce_large(a);
  return reduced;
}

// (sin(r) - r) / r^3 and (cos(r) - 1) / r^2 in terms of z = r^2, for |r| <= pi/4.
ANYWARP_INLINE float sine_tail(float z) {
  return polynomial(z, -0.166666538f, 0.00833211001f, -0.000195085624f);
}

ANYWARP_INLINE float cosine_tail(float z) {
  return polynomial(z, -0.5f, 0.0416666456f, -0.0013887299f, 2.44302846e-05f);
}

ANYWARP_INLINE double sine_tail(double z) {
  return polynomial(z, -0.16666666666666632, 0.00833333333332249, -0.00019841269829857066,
                    2.7557313706454783e-06, -2.5050760111044494e-08, 1.5896899251465123e-10);
}

ANYWARP_INLINE double cosine_tail(double z) {
  return polynomial(z, -0.5, 0.041666666666666595, -0.001388888888887335, 2.4801587289009757e-05,
                    -2.755731421949433e-07, 2.0875705734156367e-09, -1.1358766223611784e-11);
}

// Negates x if the top bit of `flags` is set.
template <typename T>
ANYWARP_INLINE T flip(T x, Bits<T> flags) {
  return from_bits(to_bits(x) ^ (flags & to_bits(T(-0.0))));
}

// Turns by k quarters.
template <typename T>
ANYWARP_INLINE SineCosine<T> rotate(SineCosine<T> value, Bits<T> k) {
  const bool odd = (k & 1) != 0;
  return {flip(select(odd, value.cosine, value.sine), k << (kWidth<T> - 2)),
          flip(select(odd, value.sine, value.cosine), (k + 1) << (kWidth<T> - 2))};
}

template <typename T>
ANYWARP_INLINE SineCosine<T> of_radians(T x) {
  const auto [k, r] = reduce(magnitude(x));
  const T z = r * r;
  const auto [sine, cosine] = rotate<T>({fused(z * r, sine_tail(z), r), fused(z, cosine_tail(z), 1)}, k);
  return {flip(sine, to_bits(x)), cosine};
}

template <typename T>
ANYWARP_INLINE SineCosine<T> of_half_turns(T x) {
  const T a = magnitude(x);
  const T within_turn = fused(nearest_integer(a * T(0.5)), -2, a);
  const T rounded = fused(within_turn, 2, kRounder<T>);
  const T fraction = fused(rounded - kRounder<T>, -0.5, within_turn);
  const T r = fraction * (2 * kHalfPi<T>[0]);
  const T r_low = fused(fraction, 2 * kHalfPi<T>[1], fused(fraction, 2 * kHalfPi<T>[0], -r));
  const T z = r * r;
  const auto [sine, cosine] = rotate<T>(
      {r + fused(z * r, sine_tail(z), r_low), 1 + fused(z, cosine_tail(z), -r * r_low)}, to_bits(rounded));
  // Adding 0 makes an exact zero positive.
  return {flip(sine + 0, to_bits(x)), cosine + 0};
}

template <typename T>
ANYWARP_INLINE void store(SineCosine<T> value, T* sine, T* cosine) {
  *sine = value.sine;
  *cosine = value.cosine;
}

}  // namespace

SineCosine<double> sine_cosine(double x) { return of_radians(x); }
SineCosine<double> sine_cosine_pi(double x) { return of_half_turns(x); }

#define ANYWARP_TRIGONOMETRIC_FUNCTIONS(T, f)                                     \
  T sin##f(T x) { return of_radians(x).sine; }                                    \
  T cos##f(T x) { return of_radians(x).cosine; }                                  \
  void sincos##f(T x, T* sine, T* cosine) { store(of_radians(x), sine, cosine); } \
  T sinpi##f(T x) { return of_half_turns(x).sine; }                               \
  T cospi##f(T x) { return of_half_turns(x).cosine; }                             \
  void sincospi##f(T x, T* sine, T* cosine) { store(of_half_turns(x), sine, cosine); }

extern "C" {

ANYWARP_TRIGONOMETRIC_FUNCTIONS(float, f)
ANYWARP_TRIGONOMETRIC_FUNCTIONS(double, )

float tanf(float x) {
  const auto [sine, cosine] = of_radians(x);
  return sine / cosine;
}
}

}  // namespace anywarp::math
