#pragma once

#include "api/blas/operations.h"

// The arguments of the factorisations' kernels. A block of threads takes one matrix of the batch.
namespace anywarp::lapack {

using namespace blas;

constexpr unsigned kFactorThreads = 128;

// Row numbers, from 1. Without any, rows stay where they are.
struct Pivots {
  Pivots(const int* first, int64_t batch_step = 0) : data(const_cast<int*>(first)), batch_step(batch_step) {}
  Pivots(const int64_t* first) : data(const_cast<int64_t*>(first)), is_wide(true) {}

  // These count rows from 0.
  ANYWARP_BOTH int get(int64_t batch, int i) const {
    return static_cast<const int*>(data)[(batch * batch_step + i) << is_wide] - 1;
  }
  ANYWARP_BOTH void set(int64_t batch, int i, int row) const {
    if (is_wide) {
      static_cast<int64_t*>(data)[batch * batch_step + i] = row + 1;
    } else {
      static_cast<int*>(data)[batch * batch_step + i] = row + 1;
    }
  }

  void* data;
  int64_t batch_step = 0;
  bool is_wide = false;
};

// Columns [first, end), from row `first` to row `rows`. An `info` that is still 0 gets the number, from 1, of
// the first column that fails. It may be null.
struct Panel {
  Matrix a;
  int rows, first, end;
  Pivots pivots;
  int* info;
};

// Exchanges rows [first, end) with their pivots. Each thread takes a column.
struct RowSwaps {
  Matrix a;
  int columns, first, end;
  Pivots pivots;
  bool goes_back = false;
};

// Householder's QR of `a`, whose reflections are applied to the columns of `c` too.
struct Reflections {
  Matrix a;
  int rows, columns;
  Matrix tau;  // optional
  Matrix c = {};
  int c_columns = 0;
};

}  // namespace anywarp::lapack
