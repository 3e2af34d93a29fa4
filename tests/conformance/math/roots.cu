// The bounds, for float and then double, are those of the CUDA C++ Programming Guide.

#include "accuracy.h"

static Exact length(Exact x, Exact y, Exact z = 0, Exact w = 0) { return hypotl(hypotl(x, y), hypotl(z, w)); }

__device__ float array_norm(const float (&v)[3], bool reciprocal) {
  return reciprocal ? rnormf(3, v) : normf(3, v);
}
__device__ double array_norm(const double (&v)[3], bool reciprocal) {
  return reciprocal ? rnorm(3, v) : norm(3, v);
}

CHECK_EXPRESSION(sqrt, EITHER(sqrt, x), std::sqrt(T(x)), 0, 0, 0, 4)
CHECK_EXPRESSION(rsqrt, EITHER(rsqrt, x), 1 / sqrtl(x), 2, 1, 0, 4)
CHECK_UNARY(cbrt, 1, 1, -8, 8)
CHECK_EXPRESSION(rcbrt, EITHER(rcbrt, x), 1 / cbrtl(x), 1, 1, -8, 8)
CHECK_BINARY(hypot, 3, 2, -10, 10)
CHECK_EXPRESSION(rhypot, EITHER(rhypot, x, y), 1 / length(x, y), 2, 1, -10, 10)
CHECK_EXPRESSION(norm3d, EITHER(norm3d, x, y, z), length(x, y, z), 3, 2, -10, 10)
CHECK_EXPRESSION(rnorm4d, EITHER(rnorm4d, x, y, z, w), 1 / length(x, y, z, w), 2, 1, -10, 10)
CHECK_EXPRESSION(norm, array_norm({x, y, z}, n % 2), n % 2 ? 1 / length(x, y, z) : length(x, y, z), 3, 2, -10,
                 10)
