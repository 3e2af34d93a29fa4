/* nvcuda::wmma: matrix products that a warp computes together. */
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"

#ifdef __CUDA__

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

__ANYWARP_DEVICE float __float_to_tf32(float __x) {
  unsigned __bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(__bits) : "f"(__x));
  return __builtin_bit_cast(float, __bits);
}

/* How a fragment keeps elements of a type: `__Packed` of them in each `__Stored`. */
template <class __Stored, int __Packed = 1>
struct __kept_as {
  typedef __Stored __stored;
  enum { __packed = __Packed };
};
template <class __T>
struct __element : __kept_as<__T> {};
template <>
struct __element<precision::tf32> : __kept_as<float> {};
template <>
struct __element<experimental::precision::u4> : __kept_as<unsigned, 8> {};
template <>
struct __element<experimental::precision::s4> : __kept_as<int, 8> {};
template <>
struct __element<experimental::precision::b1> : __kept_as<unsigned, 32> {};

template <class __Use, int __M, int __N, int __K, class __T, class __Layout = void>
class fragment {
  static constexpr int __share =
      (__is_same(__Use, matrix_b) ? __K : __M) * (__is_same(__Use, matrix_a) ? __K : __N) / 32;

 public:
  typedef __T element_type;
  typedef typename __element<__T>::__stored storage_element_type;
  /* Factors of __half repeat their share of the matrix. */
  enum {
    num_elements = __is_same(__T, __half) && !__is_same(__Use, accumulator) ? 16 : __share,
    num_storage_elements = num_elements / __element<__T>::__packed
  };

  alignas(4) alignas(storage_element_type) storage_element_type x[num_storage_elements];
};

template <class __Use, int __M, int __N, int __K, class __T, class __Layout>
__ANYWARP_DEVICE void fill_fragment(fragment<__Use, __M, __N, __K, __T, __Layout>& __f,
                                    const typename __element<__T>::__stored& __value) {
  typename __element<__T>::__stored __stored = __value;
  if constexpr (__element<__T>::__packed > 1) {
    const unsigned __ones = (1U << 32 / __element<__T>::__packed) - 1;
    __stored = (__value & __ones) * (~0U / __ones);
  }
  for (auto& __x : __f.x) __x = __stored;
}

/* Every instruction below is given eight registers for each fragment, and names only those that it needs. */
template <class __Word>
struct __registers {
  __Word __r[8] = {};

  __registers() = default;
  template <class __Fragment>
  __device__ __ANYWARP_INLINE explicit __registers(const __Fragment& __f) {
    __builtin_memcpy(__r, __f.x, sizeof __f.x);
  }
  template <class __Fragment>
  __device__ __ANYWARP_INLINE void __give_to(__Fragment& __f) const {
    __builtin_memcpy(static_cast<void*>(__f.x), __r, sizeof __f.x);
  }
};

/* clang-format off */
#define __ANYWARP_LIST1(f) "{%[" #f "0]}"
#define __ANYWARP_LIST2(f) "{%[" #f "0], %[" #f "1]}"
#define __ANYWARP_LIST4(f) "{%[" #f "0], %[" #f "1], %[" #f "2], %[" #f "3]}"
#define __ANYWARP_LIST8(f) "{%[" #f "0], %[" #f "1], %[" #f "2], %[" #f "3], %[" #f "4], %[" #f "5], %[" #f "6], %[" #f "7]}"
#define __ANYWARP_EIGHT(f, reg) \
  [f##0] reg(f.__r[0]), [f##1] reg(f.__r[1]), [f##2] reg(f.__r[2]), [f##3] reg(f.__r[3]), \
  [f##4] reg(f.__r[4]), [f##5] reg(f.__r[5]), [f##6] reg(f.__r[6]), [f##7] reg(f.__r[7])
#define __ANYWARP_SHAPE(m, n, k) ".m" #m "n" #n "k" #k

/* A kind of register is its C++ type, and its constraint. */
#define __ANYWARP_WORD_r unsigned
#define __ANYWARP_WORD_d double

#define __ANYWARP_LOAD(matrix, layout, m, n, k, type, count, reg) \
  __registers<__ANYWARP_WORD_##reg> __d; \
  asm volatile("wmma.load." #matrix ".sync.aligned." #layout __ANYWARP_SHAPE(m, n, k) "." #type " " \
               __ANYWARP_LIST##count(__d) ", [%[p]], %[stride];" \
               : __ANYWARP_EIGHT(__d, "=" #reg) : [p] "l"(__p), [stride] "r"(__stride) : "memory"); \
  __d.__give_to(__f)

#define __ANYWARP_STORE(layout, m, n, k, type, count, reg) \
  asm volatile("wmma.store.d.sync.aligned." #layout __ANYWARP_SHAPE(m, n, k) "." #type " [%[p]], " \
               __ANYWARP_LIST##count(__d) ", %[stride];" \
               : : __ANYWARP_EIGHT(__d, #reg), [p] "l"(__p), [stride] "r"(__stride) : "memory")

#define __ANYWARP_MULTIPLY(before, m, n, k, types, d_count, a_count, b_count, c_count, reg) \
  const __registers<__ANYWARP_WORD_##reg> __a(__fa), __b(__fb), __c(__fc); \
  __registers<__ANYWARP_WORD_##reg> __d; \
  asm volatile("wmma.mma" before ".sync.aligned.row.col" __ANYWARP_SHAPE(m, n, k) types " " \
               __ANYWARP_LIST##d_count(__d) ", " __ANYWARP_LIST##a_count(__a) ", " \
               __ANYWARP_LIST##b_count(__b) ", " __ANYWARP_LIST##c_count(__c) ";" \
               : __ANYWARP_EIGHT(__d, "=" #reg) \
               : __ANYWARP_EIGHT(__a, #reg), __ANYWARP_EIGHT(__b, #reg), __ANYWARP_EIGHT(__c, #reg)); \
  __d.__give_to(__fd)
/* clang-format on */

#define __ANYWARP_FACTOR(matrix, layout, m, n, k, T, InMemory, type, count, reg)                     \
  __ANYWARP_DEVICE void load_matrix_sync(fragment<matrix_##matrix, m, n, k, T, layout##_major>& __f, \
                                         const InMemory* __p, unsigned __stride) {                   \
    __ANYWARP_LOAD(matrix, layout, m, n, k, type, count, reg);                                       \
  }
#define __ANYWARP_PACKED_FACTORS(m, n, k, T, InMemory, type, a_count, b_count, reg) \
  __ANYWARP_FACTOR(a, row, m, n, k, T, InMemory, type, a_count, reg)                \
  __ANYWARP_FACTOR(b, col, m, n, k, T, InMemory, type, b_count, reg)
#define __ANYWARP_FACTORS(m, n, k, T, InMemory, type, a_count, b_count, reg)  \
  __ANYWARP_PACKED_FACTORS(m, n, k, T, InMemory, type, a_count, b_count, reg) \
  __ANYWARP_FACTOR(a, col, m, n, k, T, InMemory, type, a_count, reg)          \
  __ANYWARP_FACTOR(b, row, m, n, k, T, InMemory, type, b_count, reg)

#define __ANYWARP_SUMS(m, n, k, T, type, count, reg)                                            \
  __ANYWARP_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, T>& __f, const T* __p,  \
                                         unsigned __stride, layout_t __layout) {                \
    if (__layout == mem_row_major) {                                                            \
      __ANYWARP_LOAD(c, row, m, n, k, type, count, reg);                                        \
    } else {                                                                                    \
      __ANYWARP_LOAD(c, col, m, n, k, type, count, reg);                                        \
    }                                                                                           \
  }                                                                                             \
  __ANYWARP_DEVICE void store_matrix_sync(T* __p, const fragment<accumulator, m, n, k, T>& __f, \
                                          unsigned __stride, layout_t __layout) {               \
    const __registers<__ANYWARP_WORD_##reg> __d(__f);                                           \
    if (__layout == mem_row_major) {                                                            \
      __ANYWARP_STORE(row, m, n, k, type, count, reg);                                          \
    } else {                                                                                    \
      __ANYWARP_STORE(col, m, n, k, type, count, reg);                                          \
    }                                                                                           \
  }

/* A loaded fragment is the same whatever its layout in memory was. */
#define __ANYWARP_SIGNATURE(name, m, n, k, D, T, C, ...)                            \
  template <class __LayoutA, class __LayoutB>                                       \
  __ANYWARP_DEVICE void name(fragment<accumulator, m, n, k, D>& __fd,               \
                             const fragment<matrix_a, m, n, k, T, __LayoutA>& __fa, \
                             const fragment<matrix_b, m, n, k, T, __LayoutB>& __fb, \
                             const fragment<accumulator, m, n, k, C>& __fc, __VA_ARGS__)
#define __ANYWARP_FLOAT_PRODUCT(m, n, k, D, T, C, types, d_count, a_count, b_count, c_count, reg) \
  __ANYWARP_SIGNATURE(mma_sync, m, n, k, D, T, C, bool __saturates = false) {                     \
    __ANYWARP_MULTIPLY("", m, n, k, types, d_count, a_count, b_count, c_count, reg);              \
    if (!__saturates) return;                                                                     \
    for (D& __x : __fd.x) __x = __made_finite(__x);                                               \
  }
#define __ANYWARP_INTEGER_PRODUCT(m, n, k, T, type, count, a_count, b_count)                              \
  __ANYWARP_SIGNATURE(mma_sync, m, n, k, int, T, int, bool __saturates = false) {                         \
    if (__saturates) {                                                                                    \
      __ANYWARP_MULTIPLY("", m, n, k, ".s32." #type "." #type ".s32.satfinite", count, a_count, b_count,  \
                         count, r);                                                                       \
    } else {                                                                                              \
      __ANYWARP_MULTIPLY("", m, n, k, ".s32." #type "." #type ".s32", count, a_count, b_count, count, r); \
    }                                                                                                     \
  }

/* An infinity becomes the largest value, and a NaN becomes 0. */
__ANYWARP_DEVICE double __made_finite(double __x, double __most = __DBL_MAX__) {
  return __x == __x ? fmin(fmax(__x, -__most), __most) : 0;
}
__ANYWARP_DEVICE float __made_finite(float __x) {
  return static_cast<float>(__made_finite(__x, __FLT_MAX__));
}
__ANYWARP_DEVICE __half __made_finite(__half __x) {
  return __double2half(__made_finite(__half2float(__x), 65504));
}

/* The shapes with a K of 16, and the registers of their 16-bit and 8-bit factors. */
#define __ANYWARP_TILE(m, n, a16, b16, a8, b8)                                                            \
  __ANYWARP_FACTORS(m, n, 16, __half, __half, f16, 8, 8, r)                                               \
  __ANYWARP_FACTORS(m, n, 16, __nv_bfloat16, __nv_bfloat16, bf16, a16, b16, r)                            \
  __ANYWARP_FACTORS(m, n, 16, signed char, signed char, s8, a8, b8, r)                                    \
  __ANYWARP_FACTORS(m, n, 16, unsigned char, unsigned char, u8, a8, b8, r)                                \
  __ANYWARP_SUMS(m, n, 16, __half, f16, 4, r)                                                             \
  __ANYWARP_SUMS(m, n, 16, float, f32, 8, r)                                                              \
  __ANYWARP_SUMS(m, n, 16, int, s32, 8, r)                                                                \
  __ANYWARP_FLOAT_PRODUCT(m, n, 16, __half, __half, __half, ".f16.f16", 4, 8, 8, 4, r)                    \
  __ANYWARP_FLOAT_PRODUCT(m, n, 16, __half, __half, float, ".f16.f32", 4, 8, 8, 8, r)                     \
  __ANYWARP_FLOAT_PRODUCT(m, n, 16, float, __half, __half, ".f32.f16", 8, 8, 8, 4, r)                     \
  __ANYWARP_FLOAT_PRODUCT(m, n, 16, float, __half, float, ".f32.f32", 8, 8, 8, 8, r)                      \
  __ANYWARP_FLOAT_PRODUCT(m, n, 16, float, __nv_bfloat16, float, ".f32.bf16.bf16.f32", 8, a16, b16, 8, r) \
  __ANYWARP_INTEGER_PRODUCT(m, n, 16, signed char, s8, 8, a8, b8)                                         \
  __ANYWARP_INTEGER_PRODUCT(m, n, 16, unsigned char, u8, 8, a8, b8)
__ANYWARP_TILE(16, 16, 4, 4, 2, 2)
__ANYWARP_TILE(32, 8, 8, 2, 4, 1)
__ANYWARP_TILE(8, 32, 2, 8, 1, 4)

__ANYWARP_FACTORS(16, 16, 8, precision::tf32, float, tf32, 4, 4, r)
__ANYWARP_SUMS(16, 16, 8, float, f32, 8, r)
__ANYWARP_FLOAT_PRODUCT(16, 16, 8, float, precision::tf32, float, ".f32.tf32.tf32.f32", 8, 4, 4, 8, r)

__ANYWARP_FACTORS(8, 8, 4, double, double, f64, 1, 1, d)
__ANYWARP_SUMS(8, 8, 4, double, f64, 2, d)
__ANYWARP_FLOAT_PRODUCT(8, 8, 4, double, double, double, ".f64.f64.f64.f64", 2, 1, 1, 2, d)

__ANYWARP_PACKED_FACTORS(8, 8, 32, experimental::precision::s4, void, s4, 1, 1, r)
__ANYWARP_PACKED_FACTORS(8, 8, 32, experimental::precision::u4, void, u4, 1, 1, r)
__ANYWARP_SUMS(8, 8, 32, int, s32, 2, r)
__ANYWARP_INTEGER_PRODUCT(8, 8, 32, experimental::precision::s4, s4, 2, 1, 1)
__ANYWARP_INTEGER_PRODUCT(8, 8, 32, experimental::precision::u4, u4, 2, 1, 1)

__ANYWARP_PACKED_FACTORS(8, 8, 128, experimental::precision::b1, void, b1, 1, 1, r)
__ANYWARP_SUMS(8, 8, 128, int, s32, 2, r)
__ANYWARP_SIGNATURE(bmma_sync, 8, 8, 128, int, experimental::precision::b1, int,
                    experimental::bmmaBitOp __operation = experimental::bmmaBitOpXOR,
                    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (__operation == experimental::bmmaBitOpXOR) {
    __ANYWARP_MULTIPLY(".xor.popc", 8, 8, 128, ".s32.b1.b1.s32", 2, 1, 1, 2, r);
  } else {
    __ANYWARP_MULTIPLY(".and.popc", 8, 8, 128, ".s32.b1.b1.s32", 2, 1, 1, 2, r);
  }
}

#undef __ANYWARP_TILE
#undef __ANYWARP_INTEGER_PRODUCT
#undef __ANYWARP_FLOAT_PRODUCT
#undef __ANYWARP_SIGNATURE
#undef __ANYWARP_SUMS
#undef __ANYWARP_FACTORS
#undef __ANYWARP_PACKED_FACTORS
#undef __ANYWARP_FACTOR
#undef __ANYWARP_MULTIPLY
#undef __ANYWARP_STORE
#undef __ANYWARP_LOAD
#undef __ANYWARP_WORD_d
#undef __ANYWARP_WORD_r
#undef __ANYWARP_SHAPE
#undef __ANYWARP_EIGHT
#undef __ANYWARP_LIST8
#undef __ANYWARP_LIST4
#undef __ANYWARP_LIST2
#undef __ANYWARP_LIST1

}  // namespace wmma
}  // namespace nvcuda

#endif
#endif
