#pragma once

#include <cublas_api.h>

#include <string>

#include "api/blas/operations.h"

// Which formats of numbers there are, and which go together.
namespace anywarp::blas {

constexpr Arithmetic real_part(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::C   ? Arithmetic::S
         : arithmetic == Arithmetic::Z ? Arithmetic::D
                                       : arithmetic;
}

// What ends the names of its kernels.
constexpr char letter_for(Arithmetic arithmetic) { return "SDCZIQ"[static_cast<int>(arithmetic)]; }

// These reject a format that the libraries cannot use.
size_t bytes_of(cudaDataType format);
Arithmetic arithmetic_for(cudaDataType format);

inline bool is_complex(cudaDataType format) {
  return arithmetic_for(format) != real_part(arithmetic_for(format));
}

cudaDataType format_of(Arithmetic arithmetic);
std::string name_of(cudaDataType format);

Scalar host_scalar(const void* address, cudaDataType format, const char* name);
Scalar device_scalar(const void* address, cudaDataType format, const char* name);

// The format of alpha and beta in cublasGemmEx. A cudaDataType may stand for the compute type, as before
// CUDA 11.
cudaDataType scale_format(int compute_type, cudaDataType output);

// Rejects a combination that the cuBLAS reference does not list.
Arithmetic product_arithmetic(int compute_type, cudaDataType scale, cudaDataType a, cudaDataType b,
                              cudaDataType c);

// Calls action<T>() for S, D, C or Z.
template <typename Action>
void with_type(Arithmetic arithmetic, Action action) {
  if (arithmetic == Arithmetic::S) action.template operator()<float>();
  if (arithmetic == Arithmetic::D) action.template operator()<double>();
  if (arithmetic == Arithmetic::C) action.template operator()<Complex<float>>();
  if (arithmetic == Arithmetic::Z) action.template operator()<Complex<double>>();
}

}  // namespace anywarp::blas
