#pragma once

#include <cublas_api.h>

#include <algorithm>

#include "api/blas/formats.h"
#include "api/blas/run.h"

// What the arguments of a BLAS or LAPACK function convert to, so that one implementation serves every type of
// numbers and of integers. The functions here reject what the reference calls invalid.
namespace anywarp::blas {

using api::required;

using Size = int64_t;
using Op = cublasOperation_t;
using Uplo = cublasFillMode_t;
using Diag = cublasDiagType_t;
using Hand = cublasSideMode_t;
using Type = cudaDataType;
using enum Mirror;
enum TriangleUse { Multiply, Solve };

template <typename T>
constexpr Type kTypeOf = std::is_same_v<T, __half>            ? CUDA_R_16F
                         : std::is_same_v<T, __nv_bfloat16>   ? CUDA_R_16BF
                         : std::is_same_v<T, cuComplex>       ? CUDA_C_32F
                         : std::is_same_v<T, cuDoubleComplex> ? CUDA_C_64F
                         : std::is_integral_v<T>              ? (sizeof(T) == 4 ? CUDA_R_32I : CUDA_R_64I)
                                                              : (sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F);

// A pointer to numbers, or to a list of such pointers.
struct Array {
  template <typename T>
  Array(const T* first) : Array(first, kTypeOf<T>) {}
  template <typename T>
  Array(T* const* list) : Array(list, kTypeOf<std::remove_const_t<T>>, true) {}
  Array(const void* first, Type format, bool is_list = false)
      : data(const_cast<void*>(first)), format(format), is_list(is_list) {}

  // The array from its element `index` on.
  Array operator+(Size index) const;
  Array in_steps_of(Size elements) const;

  void* data;
  Type format;
  bool is_list;
  Size batch_step = 0;
};

void check_sizes(std::initializer_list<std::pair<const char*, Size>> sizes);
bool is_lower(Uplo uplo);
bool is_left(cublasSideMode_t side);

// `name` is that of the increment or the leading dimension. A vector without one may repeat one element.
Matrix vector(Array x, Size count, Size increment, const char* name = nullptr);
Matrix general(Array a, Size rows, Size leading, const char* name);
Matrix banded(Array a, Size below, Size above, Size leading);
Matrix packed(Array a, Size order, Uplo uplo);

Matrix triangle(Matrix matrix, Uplo uplo, Mirror mirror = Mirror::None);
Matrix with_diagonal(Matrix matrix, cublasDiagType_t diag);
// op(a), which has this many rows and columns.
Matrix operand(Array a, Op op, Size rows, Size columns, Size leading, const char* name);

}  // namespace anywarp::blas
