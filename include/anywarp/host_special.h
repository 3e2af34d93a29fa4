/* Special functions for the host. They work in long double, and favour brevity over speed. */
#ifndef __ANYWARP_HOST_SPECIAL_H__
#define __ANYWARP_HOST_SPECIAL_H__

#include <math.h>

namespace __anywarp_host {

constexpr long double __pi = 3.14159265358979323846264338327950288L;
constexpr long double __root_two = 1.41421356237309504880168872420969808L;

inline long double __sinpi(long double __x) {
  const long double __whole = rintl(__x), __sine = sinl(__pi * (__x - __whole));
  return __x == __whole ? __x * 0 : fmodl(__whole, 2) == 0 ? __sine : -__sine;
}

inline long double __cospi(long double __x) { return __sinpi(0.5L - fabsl(remainderl(__x, 2))); }

inline long double __erfcx(long double __x) {
  if (!(__x > 25)) return expl(__x * __x) * erfcl(__x);
  long double __fraction = __x;
  for (int __k = 12; __k > 0; --__k) __fraction = __x + 0.5L * __k / __fraction;
  return 1 / (sqrtl(__pi) * __fraction);
}

/* Solves erfc(x) = __c, where __c + __y = 1, by Newton's method on whichever side keeps its precision. */
inline long double __inverse_erf(long double __y, long double __c) {
  if (!(__c > 0)) return __c == 0 ? HUGE_VALL : NAN;
  long double __x = __c > 0.5L ? __y : sqrtl(-logl(__c));
  for (int __step = 0; __step < 8; ++__step) {
    const long double __slope = 2 / sqrtl(__pi) * expl(-__x * __x);
    __x += (__c > 0.5L ? __y - erfl(__x) : logl(erfcl(__x) / __c) * erfcl(__x)) / __slope;
  }
  return __x;
}

inline long double __erfinv(long double __y) {
  return copysignl(__inverse_erf(fabsl(__y), 1 - fabsl(__y)), __y);
}
inline long double __erfcinv(long double __c) {
  return __c > 1 ? __erfinv(1 - __c) : __inverse_erf(1 - __c, __c);
}

}  // namespace __anywarp_host

#endif
