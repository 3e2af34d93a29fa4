#pragma once

#include <memory>

#include "api/blas/arguments.h"

// The handle, and what the routines of cuBLAS share.
namespace anywarp::cublas {

using namespace blas;

struct Settings {
  cudaStream_t stream = nullptr;
  std::span<std::byte> workspace;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  // Hints
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  int processors = 0;
};

class Handle {
 public:
  Handle(cublasHandle_t handle);

  Settings* operator->() const { return settings_.get(); }
  Queue queue() const { return Queue(settings_->stream); }
  // Where factors and single results are.
  Side side() const {
    return settings_->pointer_mode == CUBLAS_POINTER_MODE_HOST ? Side::Host : Side::Device;
  }
  Scalar scalar(Array value, const char* name) const;

 private:
  std::shared_ptr<Settings> settings_;
};
using Blas = const Handle&;

// The transpose, which is conjugated for a Hermitian routine.
inline Matrix mirrored(const Matrix& matrix, Mirror mirror) {
  return mirror == Mirror::Hermitian ? matrix.transposed().conjugated() : matrix.transposed();
}

// d = alpha * a * b + beta * d
inline void accumulate(Blas blas, Shape shape, Size depth, const Scalar& alpha, const Matrix& a,
                       const Matrix& b, const Scalar& beta, const Matrix& d) {
  run(blas.queue(), Product{arithmetic_for(d.format), shape, depth, alpha, beta, a, b, d, d});
}

// Adds that product's mirror image too.
inline void accumulate_both(Blas blas, Size order, Size depth, Scalar alpha, const Matrix& a, const Matrix& b,
                            const Scalar& beta, const Matrix& d) {
  accumulate(blas, {order, order}, depth, alpha, a, mirrored(b, d.mirror), beta, d);
  alpha.is_conjugated = d.mirror == Mirror::Hermitian;
  accumulate(blas, {order, order}, depth, alpha, b, mirrored(a, d.mirror), Scalar::of(1), d);
}

}  // namespace anywarp::cublas
