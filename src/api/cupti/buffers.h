#pragma once

#include <span>

#include "api/cupti/records.h"

// Records, in the program's buffers.
namespace anywarp::cupti {

struct BufferSource {
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
};

// Returns how many were dropped for want of a buffer.
size_t deliver(std::span<const Record> records, const BufferSource& source);

void next_record(uint8_t* buffer, size_t used_bytes, CUpti_Activity** record);

}  // namespace anywarp::cupti
