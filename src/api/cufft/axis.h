#pragma once

#include <cstddef>
#include <cstdint>

// A transform is a few passes, each along one axis of an array of four dimensions: the batch, then up to
// three of the signal, of which the last varies fastest.
namespace anywarp::cufft {

constexpr int kDimensions = 4;

enum class Kind : uint8_t { Complex, FromReal, ToReal };

struct Array {
  std::byte* data = nullptr;
  int64_t steps[kDimensions] = {};  // in bytes
};

struct AxisPass {
  Kind kind;
  bool is_double, is_inverse;
  int axis;
  // Along the axis, this is the whole length. The complex side of a real transform stores half, plus one.
  int64_t sizes[kDimensions];
  Array from, to;
};

// The table of the module that wraps pocketfft.
struct Provider {
  // Returns false if it has run out of memory.
  bool (*transform)(const AxisPass& pass);
};

}  // namespace anywarp::cufft
