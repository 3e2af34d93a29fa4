#pragma once

#include <nccl.h>

#include "api/nccl/engine.h"

namespace anywarp::nccl {

// The arithmetic of one data type. Integers wrap, and 8-bit floats saturate.
struct Arithmetic {
  size_t bytes;
  bool is_integer;
  Combine combine[ncclAvg];  // by operator
  // out[i] = in[i] * *factor
  void (*scale)(void* out, const void* in, const void* factor, size_t count);
  void (*divide)(void* out, const void* in, int divisor, size_t count);
};

// Rejects a type that does not exist.
const Arithmetic& arithmetic_of(ncclDataType_t type);

}  // namespace anywarp::nccl
