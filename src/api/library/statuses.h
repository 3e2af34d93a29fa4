#pragma once

#include <cuda.h>

#include <span>

namespace anywarp::library {

struct StatusText {
  int status;
  const char* name;
  const char* meaning;
};

// The statuses that a library gives for the driver's codes, which its implementations reject with.
struct StatusTable {
  std::span<const StatusText> texts;
  int invalid_value, unsupported, no_memory, no_device, internal_error, other_failure;
};

// The `Library` of exports.h. Success is 0.
template <typename Enumeration, const StatusTable& kTable>
struct Statuses {
  using Status = Enumeration;

  // Takes a code of the driver's, or minus one of the library's own.
  static Status finish(int code) { return static_cast<Status>(code <= 0 ? -code : translate(code)); }
  static const char* name_of(int code) { return text_of(finish(code)).name; }

  static StatusText text_of(int status) {
    for (const StatusText& text : kTable.texts) {
      if (text.status == status) return text;
    }
    return {status, "<unknown>", "unknown status"};
  }

 private:
  static int translate(int code) {
    switch (code) {
      case CUDA_ERROR_INVALID_VALUE: return kTable.invalid_value;
      case CUDA_ERROR_NOT_SUPPORTED: return kTable.unsupported;
      case CUDA_ERROR_OUT_OF_MEMORY: return kTable.no_memory;
      case CUDA_ERROR_NOT_INITIALIZED:
      case CUDA_ERROR_NO_DEVICE: return kTable.no_device;
      case CUDA_ERROR_UNKNOWN: return kTable.internal_error;
      default: return kTable.other_failure;
    }
  }
};

}  // namespace anywarp::library

#define ANYWARP_STATUS(name, meaning) {name, #name, meaning}
