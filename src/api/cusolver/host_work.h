#pragma once

#include "api/blas/host_matrices.h"
#include "api/cusolver/handles.h"
#include "api/lapack/routines.h"

// What the routines that LAPACK does whole have in common. On a GPU, their data go through the host.
namespace anywarp::cusolver {

class HostWork : public HostMatrices {
 public:
  explicit HostWork(Solver solver) : HostMatrices(solver->queue()) {}

  // Sets info[batch] to task(batch) for each.
  template <typename Task>
  void run(int* info, Size batches, Task task) {
    int* results = info != nullptr ? map("info", Access::Write, info, batches) : nullptr;
    HostView::run(batches, [results, task = std::move(task)](uint64_t batch) {
      const int result = task(static_cast<Size>(batch));
      if (results != nullptr) results[batch] = result;
    });
  }
};

// An array of the 64-bit forms, which must have the type `wanted`: S, D, C or Z.
Array typed(const void* data, Type type, Type wanted);
inline Type real_type_of(Type type) { return format_of(real_part(arithmetic_for(type))); }
inline char letter_of(Uplo uplo) { return is_lower(uplo) ? 'L' : 'U'; }
inline bool wants_vectors(cusolverEigMode_t mode) { return is_second_choice(mode, "mode"); }

// LAPACK may print or loop for long on other input, so callers give NaNs and an `info` of failure for it.
bool is_finite(const Matrix& matrix, Size rows, Size columns);
void fill_with_nan(const Matrix& vector, Size count);

// The Frobenius norm of a v - u diag(values), for the first `count` columns.
double residual_of(const Matrix& a, Size rows, Size columns, const Matrix& u, const Matrix& values,
                   const Matrix& v, Size count);

}  // namespace anywarp::cusolver
