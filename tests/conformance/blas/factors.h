#pragma once

// A factorisation is checked by multiplying its factors, and a solution by multiplying it back.

#include <deque>

#include "blas/model.h"
#include "library.h"

template <typename T>
constexpr cudaDataType kType =
    kIsComplex<T> ? (sizeof(T) == 8 ? CUDA_C_32F : CUDA_C_64F) : (sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F);

inline Dense adjoint(const Dense& a) { return a.under(CUBLAS_OP_C); }
inline Dense corner(const Dense& a, int rows, int columns) {
  return {rows, columns, [&](int i, int j) { return a(i, j); }};
}
inline Dense triangle(const Dense& a, cublasFillMode_t uplo) {
  return uplo == CUBLAS_FILL_MODE_LOWER ? a.band(a.rows, 0) : a.band(0, a.columns);
}

// Well conditioned, but with its large elements off the diagonal, so that rows must move.
template <typename T>
Dense regular_matrix(int order) {
  const Dense noise = random_matrix<T>(order, order);
  return noise.map(
      [&](int i, int j) { return noise(i, j) + Number{(i + 1) % order == j ? 3.0 * order + 4 : 0}; });
}

template <typename T>
Dense definite_matrix(int order) {
  const Dense noise = random_matrix<T>(order, order, 1);
  return noise + adjoint(noise) + Number{3.0 * order + 2} * identity(order);
}

// Only one triangle is stored. The other is NaN, and may not be read.
inline Placement triangle_by_columns(int leading, cublasFillMode_t uplo) {
  return
      [=](int i, int j) { return (uplo == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j) ? i + j * leading : -1; };
}

template <typename T, typename Pivot>
void expect_lu(const Dense& factors, const Pivot* pivots, Dense a) {
  const int least = std::min(a.rows, a.columns);
  for (int i = 0; pivots != nullptr && i < least; ++i) {
    for (int j = 0; j < a.columns; ++j)
      std::swap(a.values[i + j * a.rows], a.values.at(pivots[i] - 1 + j * a.rows));
  }
  const Dense l(a.rows, least,
                [&](int i, int j) { return i > j ? factors(i, j) : Number{i == j ? 1.0 : 0}; });
  for (const Number x : l.values)
    EXPECT(pivots == nullptr || std::hypot(x.real, x.imaginary) < (kIsComplex<T> ? 1.42 : 1.001));
  expect_close<T>("L U", l * corner(factors, least, a.columns).band(0, a.columns), a);
}

// The product of the reflections that geqrf has stored.
inline Dense q_of(const Dense& factors, const Dense& tau) {
  Dense q = identity(factors.rows);
  for (int k = 0; k < tau.rows; ++k) {
    const Dense v(factors.rows, 1,
                  [&](int i, int) { return i > k ? factors(i, k) : Number{i == k ? 1.0 : 0}; });
    q = q + (Number{-1} * tau(k)) * ((q * v) * adjoint(v));
  }
  return q;
}

template <typename T>
void expect_orthonormal(const Dense& columns) {
  expect_close<T>("the columns' products", adjoint(columns) * columns, identity(columns.columns));
}

template <typename T>
void expect_qr(const Dense& factors, const Dense& tau, const Dense& a) {
  const Dense q = q_of(factors, tau);
  expect_orthonormal<T>(q);
  expect_close<T>("Q R", q * factors.band(0, a.columns), a);
}

// Matrices of one shape, with a list of their addresses on the device.
template <typename T>
struct Batch {
  explicit Batch(const std::vector<Dense>& matrices) : leading(matrices[0].rows + 4), list(place(matrices)) {}

  std::vector<T*> place(const std::vector<Dense>& matrices) {
    std::vector<T*> addresses;
    addresses.reserve(matrices.size());
    for (const Dense& matrix : matrices) addresses.push_back(each.emplace_back(matrix));
    return addresses;
  }

  std::deque<OnDevice<T>> each;
  int leading;
  Buffer<T*> list;
};

// A case for the four types, with one object of the class `Library`.
#define FOUR_TYPES_CASE(name, Library, library) \
  template <typename T>                         \
  void name(Library& library);                  \
  TEST_CASE(name) {                             \
    Library library;                            \
    name<float>(library);                       \
    name<double>(library);                      \
    name<cuComplex>(library);                   \
    name<cuDoubleComplex>(library);             \
  }                                             \
  template <typename T>                         \
  void name(Library& library)
