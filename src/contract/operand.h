#pragma once

#include <cstddef>
#include <cstdint>

namespace anywarp {

// Device memory that a library's host code reads or writes in full, so that `anywarp check` can follow it.
// It is a batch of pitched runs, and the sizes count bytes.
struct Operand {
  const char* role;  // a literal, such as "the output"
  bool is_written;
  uint64_t start;
  size_t width, height, pitch;
  size_t batches;
  int64_t batch_pitch;
};

}  // namespace anywarp
