// Bessel functions. Small arguments use the power series, in double-double arithmetic because its terms
// cancel. Large ones use Hankel's asymptotic series. The float forms round the double result.

#include "elementary.h"
#include "wide.h"

namespace anywarp::math {
namespace {

// From here on, the asymptotic series reaches full precision.
constexpr double kLarge = 20;

struct PowerSeries {
  Wide plain = 0;
  Wide weighted = 0;  // each term times H(k) + H(k + order), where H is the harmonic number
};

// The sum of sign^k (x/2)^(2k + order) / (k! (k + order)!), for order 0 or 1.
ANYWARP_INLINE PowerSeries power_series(int order, double x, double sign) {
  const Wide ratio = exact_product(sign * x / 2, x / 2);
  Wide term = order == 0 ? 1 : x / 2;
  Wide weight = order;
  PowerSeries sums;
#pragma nounroll
  for (double k = 1; magnitude(term.high) > 0x1p-110 * magnitude(sums.plain.high); ++k) {
    sums.plain = sums.plain + term;
    sums.weighted = sums.weighted + term * weight;
    term = term * ratio / (k * (k + order));
    weight = weight + Wide(2 * k + order) / (k * (k + order));
  }
  return sums;
}

struct AsymptoticSeries {
  double even;
  double odd;
};

// The even and odd terms of Hankel's series; within each, the signs alternate if `sign` is -1.
AsymptoticSeries asymptotic_series(int order, double x, double sign) {
  const auto ratio = [&](double k) { return (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k) / x; };
  AsymptoticSeries sums = {1, 1};
#pragma nounroll
  for (int k = 36; k > 0; k -= 2) {
    sums.even = fused(sign * ratio(k - 1) * ratio(k), sums.even, 1);
    sums.odd = fused(sign * ratio(k) * ratio(k + 1), sums.odd, 1);
  }
  return {sums.even, sums.odd * ratio(1)};
}

struct BothKinds {
  double j;
  double y;
};

BothKinds oscillate(int order, double x) {
  if (x == kInfinity) return {0, 0};
  const auto [p, q] = asymptotic_series(order, x, -1);
  const auto [sine, cosine] = sine_cosine(x);
  // sqrt(2) times the sine and cosine of x - (2 order + 1) pi/4.
  const double s = order == 0 ? sine - cosine : -sine - cosine;
  const double c = order == 0 ? sine + cosine : sine - cosine;
  const double amplitude = 0.5641895835477563 / square_root(x);
  return {amplitude * fused(p, c, -q * s), amplitude * fused(p, s, q * c)};
}

double with_parity(int order, double x, double value) {
  return (order & 1) != 0 && __builtin_signbit(x) ? -value : value;
}

double first_kind(int order, double x) {
  const double a = magnitude(x);
  return with_parity(order, x, a < kLarge ? power_series(order, a, -1).plain.high : oscillate(order, a).j);
}

double second_kind(int order, double x) {
  constexpr Wide kEuler = {0.5772156649015329, -4.942915152430645e-18};
  if (!(x > 0)) return x == 0 ? -kInfinity : kNan;
  if (x >= kLarge) return oscillate(order, x).y;
  if (order == 1 && x < 0x1p-60) return -0.6366197723675814 / x;
  const PowerSeries sums = power_series(order, x, -1);
  const Wide pole = order == 1 ? Wide(2) / x : Wide(0);
  return (((wide_log(x) - kLn2 + kEuler) * sums.plain * 2 - sums.weighted - pole) / kPi).high;
}

double modified_first_kind(int order, double x) {
  const double a = clamp(magnitude(x), 0, 800);
  if (a < kLarge) return with_parity(order, x, power_series(order, a, 1).plain.high);
  const auto [even, odd] = asymptotic_series(order, a, 1);
  // e^a overflows a little before the result does.
  const double half_power = exponential(a / 2);
  return with_parity(order, x, half_power * ((even - odd) / square_root((kPi * (2 * a)).high)) * half_power);
}

// The recurrence f(k + 1) = 2k/x f(k) - f(k - 1), from orders 0 and 1. It stops when it overflows.
double recur_upwards(int order, double x, double previous, double current) {
  if (order == 0) return previous;
#pragma nounroll
  for (int k = 1; k < order && magnitude(current) < kInfinity; ++k) {
    const double next = fused(2.0 * k / x, current, -previous);
    previous = current;
    current = next;
  }
  return current;
}

double first_kind_of_order(int order, double x) {
  if (order < 0 || x != x) return kNan;
  const double a = magnitude(x);
  // Going up is stable only while the order is below x. The ratios beyond that are stable going down.
  const int stable = a < order ? static_cast<int>(a) : order;
  double value = recur_upwards(stable, a, first_kind(0, a), first_kind(1, a));
  if (stable < order) {
    double ratio = 0;
#pragma nounroll
    for (i64 k = i64(order) + 20 + static_cast<int>(4 * square_root(a)); k > stable; --k) {
      ratio = a / fused(-a, ratio, 2.0 * k);
      if (k <= order) value *= ratio;
    }
  }
  return with_parity(order, x, value);
}

double second_kind_of_order(int order, double x) {
  return order < 0 ? kNan : recur_upwards(order, x, second_kind(0, x), second_kind(1, x));
}

}  // namespace

#define ANYWARP_BESSEL_FUNCTIONS(T, f)                                               \
  T j0##f(T x) { return static_cast<T>(first_kind(0, x)); }                          \
  T j1##f(T x) { return static_cast<T>(first_kind(1, x)); }                          \
  T jn##f(int order, T x) { return static_cast<T>(first_kind_of_order(order, x)); }  \
  T y0##f(T x) { return static_cast<T>(second_kind(0, x)); }                         \
  T y1##f(T x) { return static_cast<T>(second_kind(1, x)); }                         \
  T yn##f(int order, T x) { return static_cast<T>(second_kind_of_order(order, x)); } \
  T cyl_bessel_i0##f(T x) { return static_cast<T>(modified_first_kind(0, x)); }      \
  T cyl_bessel_i1##f(T x) { return static_cast<T>(modified_first_kind(1, x)); }

extern "C" {
ANYWARP_BESSEL_FUNCTIONS(float, f)
ANYWARP_BESSEL_FUNCTIONS(double, )
}

}  // namespace anywarp::math
