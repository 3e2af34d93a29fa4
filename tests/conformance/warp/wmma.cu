// nvcuda::wmma, from memory to memory. The values are small enough that no sum rounds.

#include <mma.h>

#include "harness.h"

using namespace nvcuda::wmma;
using experimental::precision::b1;
using experimental::precision::s4;
using experimental::precision::u4;

template <typename T>
constexpr int kPacked = std::is_same_v<T, b1>                            ? 32
                        : std::is_same_v<T, s4> || std::is_same_v<T, u4> ? 8
                                                                         : 1;
template <typename T>
constexpr int kStride = kPacked<T> > 1 ? 256 : 48;

template <int M, int N, int K, typename T, typename LayoutA, typename LayoutB, typename Stored, typename C,
          typename D>
__global__ void multiply(const Stored* a, const Stored* b, const C* c, D* d, layout_t layout) {
  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, C> addend;
  fragment<accumulator, M, N, K, D> result, one;
  load_matrix_sync(left, a, kStride<T>);
  load_matrix_sync(right, b, kStride<T>);
  load_matrix_sync(addend, c, kStride<C>, layout);
  if constexpr (std::is_same_v<T, b1>) {
    bmma_sync(result, left, right, addend);
  } else {
    mma_sync(result, left, right, addend);
  }
  fill_fragment(one, D(1));
  for (int i = 0; i < result.num_elements; ++i) result.x[i] += one.x[i];
  store_matrix_sync(d, result, kStride<D>, layout == mem_row_major ? mem_col_major : mem_row_major);
}

template <typename T, typename Stored = T>
struct Matrix {
  Matrix(Random& random, bool by_rows) : by_rows(by_rows) {
    constexpr bool kIsUnsigned = std::is_unsigned_v<Stored>;
    values =
        random.values<int>(48 * kStride<T>, kIsUnsigned ? 0 : -7, kPacked<T> == 32 ? 1 : 7 + 8 * kIsUnsigned);
    stored.resize(values.size() / kPacked<T>);
    for (size_t i = 0; i < values.size(); ++i) {
      if constexpr (kPacked<T> == 1) {
        stored[i] = Stored(values[i]);
      } else {
        constexpr int kBits = 32 / kPacked<T>;
        stored[i / kPacked<T>] |= (values[i] & ((1U << kBits) - 1)) << i * kBits % 32;
      }
    }
  }

  int index(int row, int column) const {
    return by_rows ? row * kStride<T> + column : column * kStride<T> + row;
  }
  int at(int row, int column) const { return values[index(row, column)]; }

  bool by_rows;
  std::vector<int> values;
  std::vector<Stored> stored;
};

template <int M, int N, int K, typename T, typename LayoutA, typename LayoutB, typename C, typename D = C,
          typename Stored = T>
void check(layout_t layout) {
  Random random(M + K);
  const Matrix<T, Stored> a(random, std::is_same_v<LayoutA, row_major>),
      b(random, std::is_same_v<LayoutB, row_major>);
  const Matrix<C> c(random, layout == mem_row_major);
  Matrix<D> d(random, layout != mem_row_major);
  const Buffer<Stored> left(a.stored), right(b.stored);
  const Buffer<C> addend(c.stored);
  const Buffer<D> result(d.stored);
  multiply<M, N, K, T, LayoutA, LayoutB>
      <<<1, 32>>>(left.data(), right.data(), addend.data(), result.data(), layout);
  for (int i = 0; i < M * N; ++i) {
    const int row = i / N, column = i % N;
    int sum = c.at(row, column) + 1;
    for (int k = 0; k < K; ++k)
      sum += kPacked<T> == 32 ? a.at(row, k) ^ b.at(k, column) : a.at(row, k) * b.at(k, column);
    d.stored[d.index(row, column)] = D(sum);
  }
  expect_equal(Text("%dx%dx%d", M, N, K), result.read(), d.stored);
}

TEST_CASE(halves) {
  check<16, 16, 16, half, row_major, col_major, float>(mem_row_major);
  check<32, 8, 16, half, col_major, row_major, half>(mem_col_major);
  check<8, 32, 16, half, row_major, row_major, half, float>(mem_row_major);
}

TEST_CASE(other_floats) {
  check<32, 8, 16, __nv_bfloat16, col_major, col_major, float>(mem_col_major);
  check<16, 16, 8, precision::tf32, col_major, row_major, float, float, float>(mem_row_major);
  check<8, 8, 4, double, row_major, row_major, double>(mem_col_major);
}

TEST_CASE(integers) {
  check<16, 16, 16, signed char, col_major, col_major, int>(mem_row_major);
  check<8, 32, 16, unsigned char, row_major, row_major, int>(mem_col_major);
  check<8, 8, 32, s4, row_major, col_major, int, int, int>(mem_row_major);
  check<8, 8, 128, b1, row_major, col_major, int, int, unsigned>(mem_col_major);
}
