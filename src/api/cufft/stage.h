#pragma once

#include "api/blas/numbers.h"

// One stage of Stockham's algorithm, which needs no reordering: it reads lines in which runs of `done`
// elements are transformed, and writes lines with runs of `done` times its radix.
namespace anywarp::cufft {

constexpr uint32_t kRadixes[] = {4, 2, 3, 5, 7};

struct Lines {
  enum Form : uint8_t {
    Complex,
    Real,
    Hermitian,  // only the first half, plus one, is stored
  };

  void* data;
  cudaDataType real_format;
  Form form;
  // These count real numbers. The first is along a line, and the others lead to other lines.
  int64_t step, line_steps[3];
  uint32_t length;  // later elements read as zero, and are not written
  // Each element is multiplied by its own of these, if there are any.
  const void* factors = nullptr;
  bool conjugates_factors = false;
};

struct Stage {
  Lines from, to;
  const void* roots;  // of unity, `length` of them, clockwise
  uint32_t length, done;
  uint32_t line_counts[3];  // the last varies fastest
  // Threads run through this many neighbouring lines first, and then along them.
  uint32_t lines_together;
  uint32_t butterflies;  // in all lines
  bool is_inverse;
};

}  // namespace anywarp::cufft
