/* Bit manipulation, partial products, and arithmetic on packed bytes and halfwords. */
#ifndef __ANYWARP_INTEGER_INTRINSICS_H__
#define __ANYWARP_INTEGER_INTRINSICS_H__

#include "../vector_types.h"

__ANYWARP_DEVICE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__ANYWARP_DEVICE unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }
__ANYWARP_DEVICE int __clz(int __x) { return __builtin_clzg(static_cast<unsigned>(__x), 32); }
__ANYWARP_DEVICE int __clzll(long long __x) {
  return __builtin_clzg(static_cast<unsigned long long>(__x), 64);
}
__ANYWARP_DEVICE int __ffs(int __x) { return __builtin_ffs(__x); }
__ANYWARP_DEVICE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__ANYWARP_DEVICE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__ANYWARP_DEVICE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__ANYWARP_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  return __nvvm_fns(__mask, __base, __offset);
}
/* The instruction's fourth selector bit, which replicates a sign, is not part of this function. */
__ANYWARP_DEVICE unsigned __byte_perm(unsigned __x, unsigned __y, unsigned __selectors) {
  return __nvvm_prmt(__x, __y, __selectors & 0x7777);
}

__ANYWARP_DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__ANYWARP_DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}
__ANYWARP_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift >= 32 ? __low : __funnelshift_l(__low, __high, __shift);
}
__ANYWARP_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift >= 32 ? __high : __funnelshift_r(__low, __high, __shift);
}

#define __ANYWARP_BINARY(T, name, result) \
  __ANYWARP_DEVICE T name(T __x, T __y) { return result; }
__ANYWARP_BINARY(int, __mul24, __nvvm_mul24_i(__x, __y))
__ANYWARP_BINARY(unsigned, __umul24, __nvvm_mul24_ui(__x, __y))
__ANYWARP_BINARY(int, __mulhi, __nvvm_mulhi_i(__x, __y))
__ANYWARP_BINARY(unsigned, __umulhi, __nvvm_mulhi_ui(__x, __y))
__ANYWARP_BINARY(long long, __mul64hi, __nvvm_mulhi_ll(__x, __y))
__ANYWARP_BINARY(unsigned long long, __umul64hi, __nvvm_mulhi_ull(__x, __y))
__ANYWARP_BINARY(int, __hadd, (__x & __y) + ((__x ^ __y) >> 1))
__ANYWARP_BINARY(unsigned, __uhadd, (__x & __y) + ((__x ^ __y) >> 1))
__ANYWARP_BINARY(int, __rhadd, (__x | __y) - ((__x ^ __y) >> 1))
__ANYWARP_BINARY(unsigned, __urhadd, (__x | __y) - ((__x ^ __y) >> 1))
#undef __ANYWARP_BINARY

__ANYWARP_DEVICE unsigned __sad(int __x, int __y, unsigned __z) { return __nvvm_sad_i(__x, __y, __z); }
__ANYWARP_DEVICE unsigned __usad(unsigned __x, unsigned __y, unsigned __z) {
  return __nvvm_sad_ui(__x, __y, __z);
}

#define __ANYWARP_DOT(name, instruction, T, Left, Right)                        \
  __ANYWARP_DEVICE T name(T __x, T __y, T __sum) {                              \
    asm(instruction " %0, %1, %2, %0;" : "+r"(__sum) : "r"(__x), "r"(__y));     \
    return __sum;                                                               \
  }                                                                             \
  __ANYWARP_DEVICE T name(Left __x, Right __y, T __sum) {                       \
    return name(__builtin_bit_cast(T, __x), __builtin_bit_cast(T, __y), __sum); \
  }
__ANYWARP_DOT(__dp4a, "dp4a.s32.s32", int, char4, char4)
__ANYWARP_DOT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
__ANYWARP_DOT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
__ANYWARP_DOT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
__ANYWARP_DOT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
__ANYWARP_DOT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#undef __ANYWARP_DOT

/* Applies __operation(a, b) to each of the __count fields of two words, and clamps the result to the field if
   __saturate. The functions below are templates only so that they cost no compile time unless they are used.
 */
template <int __count, bool __has_sign, bool __saturate, class __Operation>
__ANYWARP_DEVICE unsigned __anywarp_packed(unsigned __x, unsigned __y, __Operation __operation) {
  constexpr int __bits = 32 / __count, __ones = (1 << __bits) - 1;
  constexpr int __least = __has_sign ? -(1 << (__bits - 1)) : 0, __most = __least + __ones;
  unsigned __result = 0;
  for (int __shift = 0; __shift < 32; __shift += __bits) {
    const int __a = static_cast<int>(((__x >> __shift) - __least) & __ones) + __least;
    const int __b = static_cast<int>(((__y >> __shift) - __least) & __ones) + __least;
    int __field = __operation(__a, __b);
    if (__saturate) __field = __field < __least ? __least : __field > __most ? __most : __field;
    __result |= static_cast<unsigned>(__field & __ones) << __shift;
  }
  return __result;
}

#define __ANYWARP_PACKED_FORM(name, count, is_signed, saturate, result)                                     \
  template <class = void>                                                                                   \
  __ANYWARP_DEVICE unsigned name(unsigned __x, unsigned __y) {                                              \
    return __anywarp_packed<count, is_signed, saturate>(__x, __y, [](int __a, int __b) { return result; }); \
  }
#define __ANYWARP_PACKED(name, is_signed, saturate, result)      \
  __ANYWARP_PACKED_FORM(name##2, 2, is_signed, saturate, result) \
  __ANYWARP_PACKED_FORM(name##4, 4, is_signed, saturate, result)
#define __ANYWARP_PACKED_BY_SIGN(name, result)   \
  __ANYWARP_PACKED(name##s, true, false, result) \
  __ANYWARP_PACKED(name##u, false, false, result)
#define __ANYWARP_PACKED_SUM(name, result)       \
  __ANYWARP_PACKED(name, false, false, result)   \
  __ANYWARP_PACKED(name##ss, true, true, result) \
  __ANYWARP_PACKED(name##us, false, true, result)
#define __ANYWARP_PACKED_ORDER(name, condition)       \
  __ANYWARP_PACKED_BY_SIGN(__vset##name, (condition)) \
  __ANYWARP_PACKED_BY_SIGN(__vcmp##name, -(condition))
__ANYWARP_PACKED_SUM(__vadd, __a + __b)
__ANYWARP_PACKED_SUM(__vsub, __a - __b)
__ANYWARP_PACKED_BY_SIGN(__vabsdiff, __a > __b ? __a - __b : __b - __a)
__ANYWARP_PACKED_BY_SIGN(__vavg, (__a + __b + (__a + __b >= 0)) >> 1)
__ANYWARP_PACKED_BY_SIGN(__vmax, __a > __b ? __a : __b)
__ANYWARP_PACKED_BY_SIGN(__vmin, __a < __b ? __a : __b)
__ANYWARP_PACKED(__vhaddu, false, false, (__a + __b) >> 1)
__ANYWARP_PACKED_ORDER(lt, __a < __b)
__ANYWARP_PACKED_ORDER(le, __a <= __b)
__ANYWARP_PACKED_ORDER(gt, __a > __b)
__ANYWARP_PACKED_ORDER(ge, __a >= __b)
__ANYWARP_PACKED(__vseteq, false, false, __a == __b)
__ANYWARP_PACKED(__vsetne, false, false, __a != __b)
__ANYWARP_PACKED(__vcmpeq, false, false, -(__a == __b))
__ANYWARP_PACKED(__vcmpne, false, false, -(__a != __b))
#undef __ANYWARP_PACKED_ORDER
#undef __ANYWARP_PACKED_SUM
#undef __ANYWARP_PACKED_BY_SIGN
#undef __ANYWARP_PACKED
#undef __ANYWARP_PACKED_FORM

__ANYWARP_DEVICE unsigned __anywarp_sum2(unsigned __x) { return (__x & 0xffff) + (__x >> 16); }
__ANYWARP_DEVICE unsigned __anywarp_sum4(unsigned __x) {
  return __anywarp_sum2((__x & 0x00ff00ff) + (__x >> 8 & 0x00ff00ff));
}

#define __ANYWARP_DERIVED(name, parameters, result) \
  template <class __Lazy = void>                    \
  __ANYWARP_DEVICE unsigned name parameters {       \
    return result;                                  \
  }
#define __ANYWARP_PACKED_DERIVED(n)                                                                 \
  __ANYWARP_DERIVED(__vneg##n, (unsigned __x), __vsub##n<__Lazy>(0, __x))                           \
  __ANYWARP_DERIVED(__vnegss##n, (unsigned __x), __vsubss##n<__Lazy>(0, __x))                       \
  __ANYWARP_DERIVED(__vabs##n, (unsigned __x), __vabsdiffs##n<__Lazy>(__x, 0))                      \
  __ANYWARP_DERIVED(__vabsss##n, (unsigned __x), __vmaxs##n<__Lazy>(__x, __vnegss##n<__Lazy>(__x))) \
  __ANYWARP_DERIVED(__vsads##n, (unsigned __x, unsigned __y),                                       \
                    __anywarp_sum##n(__vabsdiffs##n<__Lazy>(__x, __y)))                             \
  __ANYWARP_DERIVED(__vsadu##n, (unsigned __x, unsigned __y),                                       \
                    __anywarp_sum##n(__vabsdiffu##n<__Lazy>(__x, __y)))
__ANYWARP_PACKED_DERIVED(2)
__ANYWARP_PACKED_DERIVED(4)
#undef __ANYWARP_PACKED_DERIVED
#undef __ANYWARP_DERIVED

#endif
