#pragma once

#include <array>
#include <stdexcept>
#include <vector>

#include "api/blas/formats.h"

// Calls LAPACK on the calling thread, for any of its four types.
namespace anywarp::lapack {

// In the order of ANYWARP_LAPACK_ROUTINES. Sy stands for He, and Or for Un, where the numbers are complex.
enum class Routine {
  Gebrd,
  Geev,
  Gemm,
  Geqrf,
  Gesdd,
  Getrf,
  Orgqr,
  Ormqr,
  Potrf,
  Potri,
  Syevd,
  Sygvd,
  Sytrf,
  Sytrs,
  Trsm,
  Trtri
};

// Stands for a work array and its length, which the routine is asked for. The real one is left out of a
// real routine's arguments.
enum class Work { Numbers, Reals, Integers };
// An argument that only the real routine has, or only the complex one.
struct IfReal {
  void* pointer;
};
struct IfComplex {
  void* pointer;
};

inline void* start_of(const blas::Matrix& matrix) {
  return static_cast<std::byte*>(matrix.data) +
         matrix.offset * static_cast<int64_t>(blas::bytes_of(matrix.format));
}

class Arguments {
 public:
  explicit Arguments(cudaDataType format) : format_(format) {}

  void add(const void* pointer) { pointers_.at(count_++) = const_cast<void*>(pointer); }
  template <std::integral Integer>
  void add(Integer value) {
    if (static_cast<int64_t>(value) > INT32_MAX)
      throw std::length_error("the matrix is too large for LAPACK's integers");
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a job's letter is ASCII
    add(&(values_.at(count_) = static_cast<int>(value)));
  }
  // Its address, and then its leading dimension.
  void add(const blas::Matrix& matrix);
  void add(const blas::Scalar& scalar);
  void add(Work work);
  void add(IfReal only);
  void add(IfComplex only);

  int call(Routine routine);

 private:
  static constexpr size_t kMost = 20;
  struct Request {
    Work kind;
    size_t position;
    std::vector<double> memory = {0, 0};
  };

  cudaDataType format_;
  size_t count_ = 0;
  std::array<void*, kMost> pointers_ = {};
  std::array<int, kMost> values_ = {};  // a character is the low byte of one
  std::vector<Request> requests_;
};

// Takes the routine's arguments but for `info`, which it returns.
template <typename... Types>
int call(Routine routine, cudaDataType format, const Types&... values) {
  Arguments arguments(format);
  (arguments.add(values), ...);
  return arguments.call(routine);
}

// A packed matrix in host memory, which starts as zeros.
class HostMatrix {
 public:
  HostMatrix(cudaDataType format, int64_t rows, int64_t columns = 1);
  HostMatrix(const blas::Matrix& original, int64_t rows, int64_t columns);
  HostMatrix(const HostMatrix&) = delete;
  HostMatrix& operator=(const HostMatrix&) = delete;

  blas::Matrix matrix;

 private:
  std::vector<std::byte> bytes_;
};

void copy_on_host(const blas::Matrix& from, const blas::Matrix& to, int64_t rows, int64_t columns);

}  // namespace anywarp::lapack
