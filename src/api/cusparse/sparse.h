#pragma once

#include "api/blas/operations.h"

// One description for every sparse matrix and vector, and the arguments of the kernels.
namespace anywarp::cusparse {

using namespace blas;

struct Indices {
  ANYWARP_BOTH int64_t get(int64_t i) const {
    return is_wide ? static_cast<const int64_t*>(data)[i] : static_cast<const int*>(data)[i];
  }
  ANYWARP_BOTH void set(int64_t i, int64_t value) const {
    if (is_wide) {
      static_cast<int64_t*>(data)[i] = value;
    } else {
      static_cast<int*>(data)[i] = static_cast<int>(value);
    }
  }
  ANYWARP_BOTH int64_t bytes_each() const { return is_wide ? 8 : 4; }
  ANYWARP_BOTH Indices in_batch(int64_t batch) const {
    return {static_cast<char*>(data) + batch * batch_step * bytes_each(), is_wide, 0};
  }

  // The first of `count` sorted indices that is not below `value`.
  ANYWARP_BOTH int64_t first_from(int64_t value, int64_t count) const {
    int64_t low = 0, high = count;
    while (low < high) {
      const int64_t middle = (low + high) >> 1;
      const bool is_below = get(middle) < value;
      low = is_below ? middle + 1 : low;
      high = is_below ? high : middle;
    }
    return low;
  }

  void* data = nullptr;
  bool is_wide = false;
  int64_t batch_step = 0;
};

struct Sparse {
  enum Form : uint8_t { Csr, Csc, Coo, Vector };

  // For entry k. These count from 0.
  ANYWARP_BOTH int64_t row_of(int64_t k) const {
    return form == Csr ? by_row.first_from(k + base + 1, rows) - 1 : by_row.get(k) - base;
  }
  ANYWARP_BOTH int64_t column_of(int64_t k) const {
    return form == Vector ? 0
           : form == Csc  ? by_column.first_from(k + base + 1, columns) - 1
                          : by_column.get(k) - base;
  }

  ANYWARP_BOTH Sparse in_batch(int64_t batch) const {
    return {form,
            base,
            rows,
            columns,
            count,
            by_row.in_batch(batch),
            by_column.in_batch(batch),
            values.in_batch(batch)};
  }
  Sparse transposed() const {
    return {
        form == Csr ? Csc : form == Csc ? Csr : form, base, columns, rows, count, by_column, by_row, values};
  }

  Form form = Coo;
  int base = 0;
  int64_t rows = 0, columns = 0, count = 0;
  // The side that is compressed has the offset of each row or column. Another has an index for each entry.
  Indices by_row = {}, by_column = {};
  Matrix values = {};
};

// c = alpha * a * b + beta * c, where one of the three is sparse.
struct SparseProduct {
  Sparse sparse;
  Matrix first, second;  // the other two, in that order
  Scalar alpha, beta;
  int64_t extent;        // of the dimension that the sparse matrix lacks
  uint32_t blocks_each;  // for one matrix of the batch
};

// Between the values of a sparse matrix and their places in a dense one.
struct Exchange {
  enum Kind : uint8_t { Gather, Scatter, AddScaled };
  Kind kind;
  Sparse sparse;
  Matrix dense;
  Scalar alpha = {};
};

// Writes `count` indices of 32 bits.
struct Numbering {
  enum Kind : uint8_t { CountUp, Rows, Offsets };
  Kind kind;
  Sparse sparse;
  int* result;
  int64_t count;
};

}  // namespace anywarp::cusparse
