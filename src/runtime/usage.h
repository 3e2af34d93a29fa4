#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>

#include "runtime/failure.h"

namespace anywarp::runtime {

// A count of bytes, and the highest that it has been. Thread-safe.
class Usage {
 public:
  // Throws CUDA_ERROR_OUT_OF_MEMORY rather than pass the limit.
  void add(uint64_t bytes, uint64_t limit = UINT64_MAX) {
    const std::lock_guard lock(mutex_);
    if (bytes > limit - current_) {
      reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: {} bytes were asked for, and the pool has {} left",
             bytes, limit - current_);
    }
    current_ += bytes;
    peak_ = std::max(peak_, current_);
  }

  void remove(uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    current_ -= bytes;
  }

  uint64_t read(bool peak) const {
    const std::lock_guard lock(mutex_);
    return peak ? peak_ : current_;
  }

  void reset_peak(uint64_t value) {
    if (value != 0) reject(CUDA_ERROR_INVALID_VALUE, "a high-water mark can only be set to 0, not {}", value);
    const std::lock_guard lock(mutex_);
    peak_ = current_;
  }

 private:
  mutable std::mutex mutex_;
  uint64_t current_ = 0;
  uint64_t peak_ = 0;
};

}  // namespace anywarp::runtime
