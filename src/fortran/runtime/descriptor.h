#pragma once

#include <cstddef>
#include <cstdint>

namespace anywarp::fortran {

// flang's descriptor of an array or a scalar, which is CFI_cdesc_t.
struct Descriptor {
  struct Dimension {
    ptrdiff_t first, extent, stride;  // the last in bytes
  };
  static constexpr int kMostRank = 15;
  static constexpr signed char kDerivedType = 42;
  static constexpr unsigned char kAllocatable = 2;

  size_t elements() const {
    size_t count = 1;
    for (int axis = 0; axis < rank; ++axis) count *= dimensions[axis].extent;
    return count;
  }
  size_t bytes() const { return elements() * element_bytes; }

  bool is_contiguous() const {
    auto bytes = static_cast<ptrdiff_t>(element_bytes);
    for (int axis = 0; axis < rank; bytes *= dimensions[axis++].extent) {
      if (dimensions[axis].extent != 1 && dimensions[axis].stride != bytes) return elements() == 0;
    }
    return true;
  }

  // Of the element with that number, from 0.
  char* at(size_t index) const {
    char* element = data;
    for (int axis = 0; axis < rank; index /= dimensions[axis++].extent)
      element += static_cast<ptrdiff_t>(index % dimensions[axis].extent) * dimensions[axis].stride;
    return element;
  }

  char* data;
  size_t element_bytes;
  int version;
  unsigned char rank;
  signed char type;
  unsigned char attribute;
  unsigned char extra;              // whether a type's description follows the dimensions, and the allocator
  Dimension dimensions[kMostRank];  // only `rank` of them exist
};

}  // namespace anywarp::fortran
