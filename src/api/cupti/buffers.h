#pragma once

#include <mutex>
#include <span>

#include "api/cupti/records.h"

// Records, in the program's buffers.
namespace anywarp::cupti {

// Thread-safe. The program's callbacks are called one at a time.
class Buffers {
 public:
  void set_source(CUpti_BuffersCallbackRequestFunc request, CUpti_BuffersCallbackCompleteFunc complete);
  bool has_source();
  // Takes a buffer for the next delivery. A profiler that has not been asked for one may see no reason to
  // flush.
  void reserve();
  // Returns how many were dropped for want of a buffer.
  size_t deliver(std::span<const Record> records);

 private:
  struct Buffer {
    uint8_t* data = nullptr;
    size_t bytes = 0;
    size_t most_records = 0;
  };

  std::recursive_mutex mutex_;
  CUpti_BuffersCallbackRequestFunc request_ = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete_ = nullptr;
  Buffer reserved_;
};

void next_record(uint8_t* buffer, size_t used_bytes, CUpti_Activity** record);

}  // namespace anywarp::cupti
