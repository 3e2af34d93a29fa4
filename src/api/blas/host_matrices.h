#pragma once

#include "api/blas/arguments.h"
#include "api/library/host_view.h"

namespace anywarp::blas {

using library::Access;

// A HostView that takes matrices too. Each `map` returns what the tasks use.
class HostMatrices : public library::HostView {
 public:
  using HostView::HostView;
  using HostView::map;

  // A batch may not be a list.
  Matrix map(const char* role, Access access, Matrix matrix, Shape shape);
  Matrix map_vector(const char* role, Access access, Array values, Size count, Size batches = 1) {
    return map(role, access, vector(values, count, 1), {count, 1, batches});
  }
  Scalar map(const char* role, Scalar scalar);
};

}  // namespace anywarp::blas
