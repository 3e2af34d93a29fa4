#pragma once

#include "runtime/transfers.h"

// Copies of boxes between arrays and pitched memory. A 2D copy is a box of depth 1.
namespace anywarp::driver {

struct RowsCopy {
  runtime::CopySide to;
  runtime::CopySide from;
};

CUDA_MEMCPY3D as_3d(const CUDA_MEMCPY2D& copy);

// Checks the box against its arrays and pitches. Gives one copy for each slice, or one for all where the
// slices follow each other, and none for an empty box.
std::vector<RowsCopy> split_into_rows(const CUDA_MEMCPY3D& copy);

void copy_box(const CUDA_MEMCPY3D& copy, CUstream stream, runtime::Completion completion);

}  // namespace anywarp::driver
