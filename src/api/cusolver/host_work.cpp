#include "api/cusolver/host_work.h"

namespace anywarp::cusolver {

Array typed(const void* data, Type type, Type wanted) {
  const bool is_known = type == CUDA_R_32F || type == CUDA_R_64F || type == CUDA_C_32F || type == CUDA_C_64F;
  if (!is_known || type != wanted)
    reject(CUDA_ERROR_INVALID_VALUE, "the types {} and {} do not go together", name_of(type),
           name_of(wanted));
  return {data, type};
}

bool is_finite(const Matrix& matrix, Size rows, Size columns) {
  bool result = true;
  with_type(arithmetic_for(matrix.format), [&]<typename T> {
    for (Size j = 0; j < columns; ++j) {
      for (Size i = 0; i < rows; ++i) {
        const T value = matrix.get<T>(i, j);
        result &= std::isfinite(real_of(value)) && std::isfinite(imaginary_of(value));
      }
    }
  });
  return result;
}

void fill_with_nan(const Matrix& vector, Size count) {
  with_type(arithmetic_for(vector.format), [&]<typename T> {
    for (Size i = 0; i < count; ++i) vector.set(i, 0, T(NAN));
  });
}

double residual_of(const Matrix& a, Size rows, Size columns, const Matrix& u, const Matrix& values,
                   const Matrix& v, Size count) {
  const HostMatrix product(a.format, rows, count), packed_v(v, columns, count);
  call(Routine::Gemm, a.format, 'N', 'N', rows, count, columns, Scalar::of(1), a, packed_v.matrix,
       Scalar::of(0), product.matrix);
  double norm = 0;
  with_type(arithmetic_for(a.format), [&]<typename T> {
    for (Size j = 0; j < count; ++j) {
      for (Size i = 0; i < rows; ++i) {
        const T error = product.matrix.get<T>(i, j) - u.get<T>(i, j) * values.get<T>(j, 0);
        norm = length_of<double>(norm, length_of(real_of(error), imaginary_of(error)));
      }
    }
  });
  return norm;
}

}  // namespace anywarp::cusolver
