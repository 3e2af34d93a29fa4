#include "api/cupti/buffers.h"

#include <cstring>
#include <utility>

#include "api/library/exports.h"

namespace anywarp::cupti {
namespace {

size_t bytes_of(CUpti_ActivityKind kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_KIND_MEMCPY: return sizeof(CUpti_ActivityMemcpy6);
    case CUPTI_ACTIVITY_KIND_MEMSET: return sizeof(CUpti_ActivityMemset4);
    case CUPTI_ACTIVITY_KIND_KERNEL:
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: return sizeof(CUpti_ActivityKernel10);
    case CUPTI_ACTIVITY_KIND_DRIVER:
    case CUPTI_ACTIVITY_KIND_RUNTIME: return sizeof(CUpti_ActivityAPI);
    case CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION: return sizeof(CUpti_ActivityExternalCorrelation);
    default: library::refuse(CUPTI_ERROR_INVALID_KIND, "the buffer does not hold records");
  }
}

}  // namespace

void Buffers::set_source(CUpti_BuffersCallbackRequestFunc request,
                         CUpti_BuffersCallbackCompleteFunc complete) {
  const std::lock_guard lock(mutex_);
  if (complete != complete_) deliver({});
  request_ = request;
  complete_ = complete;
}

bool Buffers::has_source() {
  const std::lock_guard lock(mutex_);
  return request_ != nullptr;
}

void Buffers::reserve() {
  const std::lock_guard lock(mutex_);
  if (request_ != nullptr && reserved_.data == nullptr)
    request_(&reserved_.data, &reserved_.bytes, &reserved_.most_records);
}

size_t Buffers::deliver(std::span<const Record> records) {
  const std::lock_guard lock(mutex_);
  while (true) {
    if (!records.empty()) reserve();
    const auto [buffer, bytes, most_records] = std::exchange(reserved_, {});
    if (buffer == nullptr) break;
    size_t used = 0;
    size_t count = 0;
    for (const Record& record : records) {
      const size_t size = bytes_of(record.any.kind);
      if (size > bytes - used || (most_records != 0 && count == most_records)) break;
      std::memcpy(buffer + used, &record, size);
      used += size;
      ++count;
    }
    complete_(nullptr, 0, buffer, bytes, used);
    if (count == 0) break;
    records = records.subspan(count);
  }
  return records.size();
}

void next_record(uint8_t* buffer, size_t used_bytes, CUpti_Activity** record) {
  api::required(buffer, "the buffer");
  const CUpti_Activity* last = api::required(record);
  const size_t offset =
      last == nullptr ? 0 : reinterpret_cast<const uint8_t*>(last) - buffer + bytes_of(last->kind);
  if (offset >= used_bytes) library::refuse(CUPTI_ERROR_MAX_LIMIT_REACHED, "");
  *record = reinterpret_cast<CUpti_Activity*>(buffer + offset);
}

}  // namespace anywarp::cupti
