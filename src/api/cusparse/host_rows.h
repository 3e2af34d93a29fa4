#pragma once

#include <vector>

#include "api/blas/host_matrices.h"
#include "api/cusparse/descriptors.h"

// Sparse matrices for host tasks, which do what is sequential by nature. On a GPU, their data go through the
// host.
namespace anywarp::cusparse {

class HostWork : public HostMatrices {
 public:
  explicit HostWork(const Handle& handle) : HostMatrices(handle->queue()) {}
  using HostMatrices::map;

  Indices map(const char* role, Access access, Indices indices, Size count);
  // The indices, to be read. The values are left out.
  Sparse map_pattern(const Sparse& matrix);
  Matrix map_values(const Sparse& matrix, Access access) {
    return map("the array of values", access, matrix.values, {matrix.count});
  }
};

// The entries of a matrix of any format, row by row, in their stored order. Throws if an index is out of
// range.
struct Rows {
  struct Entry {
    Size column;
    Size place;  // among the values
  };

  Rows() = default;
  explicit Rows(const Sparse& matrix);

  std::span<const Entry> operator[](Size row) const {
    return std::span(entries).subspan(starts[row], starts[row + 1] - starts[row]);
  }

  std::vector<Size> starts;
  std::vector<Entry> entries;
};

// Part `index` of `count` items that are shared out among `parts` tasks.
inline Range share_of(Size count, Size parts, Size index) {
  return {count * index / parts, count * (index + 1) / parts};
}

// How many tasks suit that much work.
inline Size parts_for(const library::Queue& queue, Size work) {
  return std::clamp<Size>(work / 4096, 1, std::max(queue.workers(), 1u));
}

}  // namespace anywarp::cusparse
