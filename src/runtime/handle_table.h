#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/failure.h"

namespace anywarp::runtime {

// Handles are numbers that are never reused and never dereferenced, so a stale one, or one of another type,
// is always caught. No pointer has such a value.
inline constexpr uintptr_t kFirstHandle = 0x0a00'0000'0000'0000;

inline bool is_handle(const void* value) {
  return reinterpret_cast<uintptr_t>(value) >> 56 == kFirstHandle >> 56;
}

inline uintptr_t next_handle_value() {
  static std::atomic<uintptr_t> last = kFirstHandle;
  return last += 16;
}

template <typename Handle>
Handle new_handle() {
  return reinterpret_cast<Handle>(next_handle_value());
}

// Thread-safe. Lookups return copies, which share ownership with the table.
template <typename Handle, typename Value>
class HandleTable {
 public:
  explicit HandleTable(const char* noun, CUresult code = CUDA_ERROR_INVALID_HANDLE)
      : noun_(noun), code_(code) {}

  Handle insert(Value value, Handle handle = new_handle<Handle>()) {
    const std::lock_guard lock(mutex_);
    values_.emplace(handle, std::move(value));
    return handle;
  }

  std::optional<Value> find(Handle handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(handle);
    return found != values_.end() ? std::optional(found->second) : std::nullopt;
  }

  Value at(Handle handle) const {
    std::optional<Value> value = find(handle);
    if (!value) reject_handle(handle);
    return std::move(*value);
  }

  Value take(Handle handle) {
    const std::lock_guard lock(mutex_);
    auto node = values_.extract(handle);
    if (!node) reject_handle(handle);
    return std::move(node.mapped());
  }

  template <typename Predicate>
  void erase_if(Predicate predicate) {
    const std::lock_guard lock(mutex_);
    std::erase_if(values_, [&](const auto& entry) { return predicate(entry.second); });
  }

  std::vector<Value> values() const {
    const std::lock_guard lock(mutex_);
    std::vector<Value> all;
    all.reserve(values_.size());
    for (const auto& entry : values_) all.push_back(entry.second);
    return all;
  }

 private:
  [[noreturn]] void reject_handle(Handle handle) const {
    reject(code_, "invalid {} handle {:#x}: it was never created, or has been destroyed", noun_,
           (uintptr_t)handle);
  }

  const char* noun_;
  const CUresult code_;
  mutable std::mutex mutex_;
  std::unordered_map<Handle, Value> values_;
};

}  // namespace anywarp::runtime
