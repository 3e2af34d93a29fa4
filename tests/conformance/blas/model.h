#pragma once

// A naive model of matrices, and their copies on the device. The numbers are small integers, so that every
// order of summation gives the exact result. What a routine may not touch is NaN, and must stay so.

#include <cublas_v2.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "harness.h"

struct Number {
  double real = 0, imaginary = 0;

  Number operator+(Number b) const { return {real + b.real, imaginary + b.imaginary}; }
  Number operator*(Number b) const {
    return {real * b.real - imaginary * b.imaginary, real * b.imaginary + imaginary * b.real};
  }
  Number conjugate() const { return {real, -imaginary}; }
};

template <typename T>
constexpr bool kIsComplex = std::is_same_v<T, cuComplex> || std::is_same_v<T, cuDoubleComplex>;
template <typename T>
using Real = std::conditional_t<sizeof(T) == (kIsComplex<T> ? 16 : 8), double, float>;

template <typename T>
T as(Number x) {
  if constexpr (kIsComplex<T>) {
    return {static_cast<Real<T>>(x.real), static_cast<Real<T>>(x.imaginary)};
  } else {
    return static_cast<T>(x.real);
  }
}

template <typename T>
Number number_of(T x) {
  if constexpr (kIsComplex<T>) {
    return {x.x, x.y};
  } else {
    return {static_cast<Real<T>>(x)};
  }
}

// Drops the imaginary part for a real type.
template <typename T>
Number number_for(double real, double imaginary) {
  return {real, kIsComplex<T> ? imaginary : 0};
}

struct Dense {
  Dense(int rows, int columns, const std::function<Number(int, int)>& element)
      : rows(rows), columns(columns) {
    for (int at = 0; at < rows * columns; ++at) values.push_back(element(at % rows, at / rows));
  }

  Number operator()(int i, int j = 0) const { return values[i + j * rows]; }

  Dense map(const std::function<Number(int, int)>& element) const { return {rows, columns, element}; }
  Dense operator+(const Dense& b) const {
    return map([&](int i, int j) { return (*this)(i, j) + b(i, j); });
  }
  friend Dense operator*(Number factor, const Dense& a) {
    return a.map([&](int i, int j) { return factor * a(i, j); });
  }
  Dense operator*(const Dense& b) const {
    return {rows, b.columns, [&](int i, int j) {
              Number sum;
              for (int p = 0; p < columns; ++p) sum = sum + (*this)(i, p) * b(p, j);
              return sum;
            }};
  }
  // Each operation is its own inverse.
  Dense under(cublasOperation_t op) const {
    if (op == CUBLAS_OP_N) return *this;
    return {columns, rows,
            [&](int i, int j) { return op == CUBLAS_OP_C ? (*this)(j, i).conjugate() : (*this)(j, i); }};
  }
  Dense band(int below, int above) const {
    return map([&](int i, int j) { return i - j <= below && j - i <= above ? (*this)(i, j) : Number(); });
  }
  Dense columns_of(int first, int count) const {
    return {rows, count, [&](int i, int j) { return (*this)(i, first + j); }};
  }

  int rows, columns;
  std::vector<Number> values;
};

template <typename T>
Dense random_matrix(int rows, int columns = 1, int most = 3) {
  static Random random(1);
  return {rows, columns,
          [&](int, int) { return number_for<T>(random.between(-most, most), random.between(-most, most)); }};
}

inline Dense diagonal_of(int rows, int columns, const std::function<Number(int)>& element) {
  return {rows, columns, [&](int i, int j) { return i == j ? element(i) : Number(); }};
}
inline Dense identity(int order) {
  return diagonal_of(order, order, [](int) { return Number{1}; });
}

// Within T's rounding, relative to the largest element.
template <typename T>
void expect_close(const char* label, const Dense& got, const Dense& want) {
  double largest = 1;
  for (const Number x : want.values) largest = std::max(largest, std::hypot(x.real, x.imaginary));
  const double tolerance = largest * (sizeof(Real<T>) == 8 ? 1e-11 : 3e-4);
  EXPECT(got.rows == want.rows && got.columns == want.columns);
  for (size_t at = 0; at < got.values.size(); ++at) {
    const Number a = got.values[at], b = want.values[at];
    if (std::hypot(a.real - b.real, a.imaginary - b.imaginary) <= tolerance) continue;
    return report("%s: (%zu, %zu) is %g%+gi, expected %g%+gi", label, at % got.rows, at / got.rows, a.real,
                  a.imaginary, b.real, b.imaginary);
  }
}

// Where each element is stored, or -1 if it is not.
using Placement = std::function<int(int, int)>;

inline Placement by_columns(int leading) {
  return [=](int i, int j) { return i + j * leading; };
}
inline Placement spaced(int count, int increment) {
  return [=](int i, int) { return (increment < 0 ? i + 1 - count : i) * increment; };
}

template <typename T>
class OnDevice {
 public:
  OnDevice(const Dense& matrix, Placement place) : place_(std::move(place)), buffer_(image_of(matrix)) {}
  // With a gap between the columns.
  explicit OnDevice(const Dense& matrix) : OnDevice(matrix, by_columns(matrix.rows + 4)) {
    leading = matrix.rows + 4;
  }

  operator T*() const { return buffer_; }

  void expect(const char* label, const Dense& matrix, double tolerance = 0) const {
    const std::vector<T> wanted = image_of(matrix);
    expect_each(
        label, buffer_.read(), [&](size_t i) { return wanted[i]; },
        [=](T got, T want) {
          const Number a = number_of(got), b = number_of(want);
          const double error = std::abs(a.real - b.real) + std::abs(a.imaginary - b.imaginary);
          return same(got, want) || error <= tolerance * std::max(1.0, std::abs(b.real));
        });
  }

  Dense read(int rows, int columns = 1) const {
    const std::vector<T> image = buffer_.read();
    Dense matrix(rows, columns,
                 [&](int i, int j) { return place_(i, j) < 0 ? Number() : number_of(image[place_(i, j)]); });
    // This finds what was written in the gaps.
    if (image_of(matrix).size() == image.size()) expect("the gaps", matrix);
    return matrix;
  }
  const Buffer<T>& buffer() const { return buffer_; }

  int leading = 0;

 private:
  std::vector<T> image_of(const Dense& matrix) const {
    T poison;
    memset(static_cast<void*>(&poison), 0xff, sizeof poison);
    std::vector<T> image(4, poison);
    for (int at = 0; at < matrix.rows * matrix.columns; ++at) {
      const int index = place_(at % matrix.rows, at / matrix.rows);
      if (index < 0) continue;
      image.resize(std::max<size_t>(image.size(), index + 4), poison);
      image[index] = as<T>(matrix.values[at]);
    }
    return image;
  }

  Placement place_;
  Buffer<T> buffer_;
};

class Blas {
 public:
  Blas() { CHECK_CUDA(cublasCreate(&handle_)); }
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas() { cublasDestroy(handle_); }

  operator cublasHandle_t() const { return handle_; }

 private:
  cublasHandle_t handle_ = nullptr;
};

// A factor, for the model and for the library.
template <typename T>
struct Factor : Number {
  Factor(double x, double y = 0) : Number(number_for<T>(x, y)), value(as<T>(*this)) {}
  operator const T*() const { return &value; }

  T value;
};

template <typename T, typename S, typename D, typename C, typename Z>
auto pick(S s, D d, C c, Z z) {
  if constexpr (std::is_same_v<T, float>) return s;
  if constexpr (std::is_same_v<T, double>) return d;
  if constexpr (std::is_same_v<T, cuComplex>) return c;
  if constexpr (std::is_same_v<T, cuDoubleComplex>) return z;
}

// These call the routine for T, on the handle `blas`.
#define CALL_ONE_OF(s, d, c, z, ...) \
  CHECK_CUDA(pick<T>(cublas##s, cublas##d, cublas##c, cublas##z)(blas, __VA_ARGS__))
#define CALL_EITHER(real, complex, ...) CALL_ONE_OF(S##real, D##real, C##complex, Z##complex, __VA_ARGS__)
#define CALL(name, ...) CALL_ONE_OF(S##name, D##name, C##name, Z##name, __VA_ARGS__)

// A case for one real and one complex type, and one for all four.
#define TYPED_CASE(name, ...)    \
  template <typename T>          \
  void name(const Blas& blas);   \
  TEST_CASE(name) {              \
    const Blas blas;             \
    name<float>(blas);           \
    name<cuDoubleComplex>(blas); \
    __VA_ARGS__                  \
  }                              \
  template <typename T>          \
  void name(const Blas& blas)
#define EVERY_TYPE_CASE(name) TYPED_CASE(name, name<double>(blas); name<cuComplex>(blas);)

constexpr cublasOperation_t kOperations[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
