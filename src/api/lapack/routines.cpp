#include "api/lapack/routines.h"

#include <bit>
#include <cstring>
#include <stdexcept>
#include <tuple>

#include "api/blas/host/openblas.h"

namespace anywarp::lapack {

using namespace blas;

static_assert(std::endian::native == std::endian::little);

void Arguments::add(const Matrix& matrix) {
  add(start_of(matrix));
  add(std::max<int64_t>(matrix.column_step, 1));
}

void Arguments::add(const Scalar& scalar) {
  real_part(arithmetic_for(format_)) == Arithmetic::D ? add(scalar.wide) : add(scalar.narrow);
}

void Arguments::add(Work work) {
  if (work == Work::Reals && !is_complex(format_)) return;
  requests_.push_back({work, count_});
  add(requests_.back().memory.data());
  add(-1);
}

void Arguments::add(IfReal only) {
  if (!is_complex(format_)) add(only.pointer);
}

void Arguments::add(IfComplex only) {
  if (is_complex(format_)) add(only.pointer);
}

int Arguments::call(Routine routine) {
  const Arithmetic arithmetic = arithmetic_for(format_);
  const auto function =
      anywarpOpenBlas_v1.lapack[4 * static_cast<int>(routine) + static_cast<int>(arithmetic)];
  int info = 0;
  // The BLAS routines have no `info`.
  if (routine != Routine::Gemm && routine != Routine::Trsm) add(&info);
  // Fortran ends the list with the length of each string, and ignores arguments after those.
  std::fill(pointers_.begin() + count_, pointers_.end(), reinterpret_cast<void*>(1));
  const auto invoke = [&](auto... pointers) {
    reinterpret_cast<void (*)(decltype(pointers)...)>(function)(pointers...);
  };
  std::apply(invoke, pointers_);
  if (requests_.empty()) return info;

  for (Request& request : requests_) {
    const void* answer = request.memory.data();
    const cudaDataType format =
        request.kind == Work::Integers
            ? CUDA_R_32I
            : format_of(request.kind == Work::Reals ? real_part(arithmetic) : arithmetic);
    // A float may have rounded the length down.
    const double length =
        1.0001 * (request.kind == Work::Integers           ? load<int>(answer, 0, format)
                  : real_part(arithmetic) == Arithmetic::D ? load<double>(answer, 0, CUDA_R_64F)
                                                           : load<float>(answer, 0, CUDA_R_32F)) +
        1;
    if (!(length >= 1 && length <= INT32_MAX))
      throw std::length_error("the matrix is too large for LAPACK's integers");
    values_[request.position + 1] = static_cast<int>(length);
    request.memory.resize(static_cast<size_t>(length) * bytes_of(format) / sizeof(double) + 1);
    pointers_[request.position] = request.memory.data();
  }
  std::apply(invoke, pointers_);
  return info;
}

HostMatrix::HostMatrix(cudaDataType format, int64_t rows, int64_t columns)
    : bytes_(std::max<int64_t>(rows * columns, 1) * bytes_of(format)) {
  matrix = {.data = bytes_.data(), .column_step = rows, .format = format};
}

HostMatrix::HostMatrix(const Matrix& original, int64_t rows, int64_t columns)
    : HostMatrix(original.format, rows, columns) {
  copy_on_host(original, matrix, rows, columns);
}

void copy_on_host(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns) {
  with_type(arithmetic_for(to.format), [&]<typename T> {
    for (int64_t j = 0; j < columns; ++j) {
      for (int64_t i = 0; i < rows; ++i) to.set(i, j, from.get<T>(i, j));
    }
  });
}

}  // namespace anywarp::lapack
