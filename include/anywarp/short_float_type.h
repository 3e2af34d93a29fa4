/* A 16-bit float and its pair, their conversions, and moves within a pair. Part of short_float.h. */

struct __align__(2) __SHORT {
  __SHORT() = default;
  __ANYWARP_MEMBER constexpr __SHORT(const __RAW& __raw) : __x(__raw.x) {}
  __ANYWARP_MEMBER operator __RAW() const { return __RAW{__x}; }
  __ANYWARP_MEMBER operator __RAW() const volatile { return __RAW{__x}; }
  __ANYWARP_MEMBER void operator=(const __RAW& __raw) volatile { __x = __raw.x; }
  __ANYWARP_MEMBER __SHORT& operator=(const __RAW& __raw) { return *this = __SHORT(__raw); }

#ifndef __ANYWARP_NO_CONVERSIONS
#define __ANYWARP_FROM(T) \
  __ANYWARP_MEMBER __SHORT(T __value) : __x(__FORMAT::__nearest(__value)) {}
  __ANYWARP_FROM(float)
  __ANYWARP_FROM(double)
  __ANYWARP_FROM(int)
  __ANYWARP_FROM(unsigned)
  __ANYWARP_FROM(long)
  __ANYWARP_FROM(unsigned long)
  __ANYWARP_FROM(long long)
  __ANYWARP_FROM(unsigned long long)
#undef __ANYWARP_FROM
  __ANYWARP_MEMBER operator float() const { return static_cast<float>(__FORMAT::__operand(__x)); }
#endif

 protected:
  unsigned short __x;
};

struct __align__(4) __PAIR {
  __SHORT x, y;

  __PAIR() = default;
  __ANYWARP_MEMBER constexpr __PAIR(const __SHORT& __low, const __SHORT& __high) : x(__low), y(__high) {}
  __ANYWARP_MEMBER __PAIR(const __RAW2& __raw) : x(__RAW{__raw.x}), y(__RAW{__raw.y}) {}
  __ANYWARP_MEMBER operator __RAW2() const { return __RAW2{x.operator __RAW().x, y.operator __RAW().x}; }
};

#define __ANYWARP_DEFINE(Result, name, parameters, ...) \
  __ANYWARP_HOST_DEVICE Result name parameters { return __VA_ARGS__; }

__ANYWARP_DEFINE(__SHORT, __NAME(__ushort_as_, ), (unsigned short __bits), __RAW{__bits})
__ANYWARP_DEFINE(__SHORT, __NAME(__short_as_, ), (short __bits), __RAW{static_cast<unsigned short>(__bits)})
__ANYWARP_DEFINE(unsigned short, __NAME(__, _as_ushort), (__SHORT __h), __h.operator __RAW().x)
__ANYWARP_DEFINE(short, __NAME(__, _as_short), (__SHORT __h), static_cast<short>(__ANYWARP_BITS(__h)))

__ANYWARP_DEFINE(float, __NAME(__, 2float), (__SHORT __h),
                 static_cast<float>(__FORMAT::__operand(__ANYWARP_BITS(__h))))
__ANYWARP_DEFINE(__SHORT, __NAME(__float2, ), (float __x), __ANYWARP_OF_BITS(__FORMAT::__nearest(__x)))
__ANYWARP_DEFINE(__SHORT, __NAME(__float2, _rn), (float __x), __ANYWARP_OF_FLOAT(__x))
__ANYWARP_DEFINE(__SHORT, __NAME(__double2, ), (double __x), __ANYWARP_OF_BITS(__FORMAT::__nearest(__x)))

#define __ANYWARP_DIRECTED(name, T, mode)                          \
  __ANYWARP_DEFINE(__SHORT, __NAME(__##name##2, _##mode), (T __x), \
                   __ANYWARP_OF_BITS(__FORMAT::__round(__anywarp_odd_double(__x), __anywarp_##mode)))
__ANYWARP_DIRECTED(float, float, rz)
__ANYWARP_DIRECTED(float, float, ru)
__ANYWARP_DIRECTED(float, float, rd)

#define __ANYWARP_INTEGER_MODE(T, name, least, most, mode, round)  \
  __ANYWARP_DIRECTED(name, T, mode)                                \
  __ANYWARP_DEFINE(T, __NAME(__, 2##name##_##mode), (__SHORT __h), \
                   __anywarp_saturate_whole<T>(round(__ANYWARP_FLOAT(__h)), least, most))
#define __ANYWARP_INTEGER(T, name, least, most)            \
  __ANYWARP_INTEGER_MODE(T, name, least, most, rn, rintf)  \
  __ANYWARP_INTEGER_MODE(T, name, least, most, rz, truncf) \
  __ANYWARP_INTEGER_MODE(T, name, least, most, ru, ceilf)  \
  __ANYWARP_INTEGER_MODE(T, name, least, most, rd, floorf)
__ANYWARP_INTEGER(short, short, SHRT_MIN, SHRT_MAX)
__ANYWARP_INTEGER(unsigned short, ushort, 0, USHRT_MAX)
__ANYWARP_INTEGER(int, int, INT_MIN, INT_MAX)
__ANYWARP_INTEGER(unsigned, uint, 0, UINT_MAX)
__ANYWARP_INTEGER(long long, ll, LLONG_MIN, LLONG_MAX)
__ANYWARP_INTEGER(unsigned long long, ull, 0, ULLONG_MAX)
#undef __ANYWARP_DIRECTED
#undef __ANYWARP_INTEGER
#undef __ANYWARP_INTEGER_MODE
__ANYWARP_DEFINE(signed char, __NAME(__, 2char_rz), (__SHORT __h),
                 __anywarp_saturate_whole<signed char>(truncf(__ANYWARP_FLOAT(__h)), SCHAR_MIN, SCHAR_MAX))
__ANYWARP_DEFINE(unsigned char, __NAME(__, 2uchar_rz), (__SHORT __h),
                 __anywarp_saturate_whole<unsigned char>(truncf(__ANYWARP_FLOAT(__h)), 0, UCHAR_MAX))

__ANYWARP_DEFINE(__PAIR, __NAME(make_, 2), (__SHORT __low, __SHORT __high), __PAIR(__low, __high))
__ANYWARP_DEFINE(__PAIR, __NAME(__halves2, 2), (__SHORT __low, __SHORT __high), __PAIR(__low, __high))
__ANYWARP_DEFINE(__PAIR, __ANYWARP_TWICE, (__SHORT __h), __PAIR(__h, __h))
__ANYWARP_DEFINE(__PAIR, __NAME(__float2, 2_rn), (float __x), __ANYWARP_TWICE(__ANYWARP_OF_FLOAT(__x)))
__ANYWARP_DEFINE(__PAIR, __NAME(__floats2, 2_rn), (float __low, float __high),
                 __PAIR(__ANYWARP_OF_FLOAT(__low), __ANYWARP_OF_FLOAT(__high)))
__ANYWARP_DEFINE(__PAIR, __NAME(__float22, 2_rn), (float2 __v), __NAME(__floats2, 2_rn)(__v.x, __v.y))
__ANYWARP_DEFINE(float2, __NAME(__, 22float2), (__PAIR __v),
                 float2{__ANYWARP_FLOAT(__v.x), __ANYWARP_FLOAT(__v.y)})
__ANYWARP_DEFINE(__SHORT, __NAME(__low2, ), (__PAIR __v), __v.x)
__ANYWARP_DEFINE(__SHORT, __NAME(__high2, ), (__PAIR __v), __v.y)
__ANYWARP_DEFINE(float, __low2float, (__PAIR __v), __ANYWARP_FLOAT(__v.x))
__ANYWARP_DEFINE(float, __high2float, (__PAIR __v), __ANYWARP_FLOAT(__v.y))
__ANYWARP_DEFINE(__PAIR, __NAME(__low2, 2), (__PAIR __v), __PAIR(__v.x, __v.x))
__ANYWARP_DEFINE(__PAIR, __NAME(__high2, 2), (__PAIR __v), __PAIR(__v.y, __v.y))
__ANYWARP_DEFINE(__PAIR, __lowhigh2highlow, (__PAIR __v), __PAIR(__v.y, __v.x))
__ANYWARP_DEFINE(__PAIR, __NAME(__lows2, 2), (__PAIR __a, __PAIR __b), __PAIR(__a.x, __b.x))
__ANYWARP_DEFINE(__PAIR, __NAME(__highs2, 2), (__PAIR __a, __PAIR __b), __PAIR(__a.y, __b.y))

#undef __ANYWARP_DEFINE
