#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "runtime/context.h"

namespace anywarp::runtime {

struct CapturePoint;

// Thread-safe. Recording again does not affect those who already wait.
class Event {
 public:
  struct Recording {
    SyncPoint point;
    std::shared_ptr<uint64_t> nanoseconds;  // valid once the point is reached; null without timing

    bool is_reached() const { return point.queue->reached(point.ticket); }
  };

  explicit Event(bool timed) : timed_(timed) {}

  void record(Context& context, Stream& stream) {
    const auto nanoseconds = timed_ ? std::make_shared<uint64_t>() : nullptr;
    const SyncPoint point = context.submit(stream, {Mark{nanoseconds.get()}, nanoseconds});
    const std::lock_guard lock(mutex_);
    latest_ = {point, nanoseconds};
    captured_ = nullptr;
  }

  // Set while its last recording was in a stream capture.
  std::shared_ptr<const CapturePoint> captured() const {
    const std::lock_guard lock(mutex_);
    return captured_;
  }

  void set_captured(std::shared_ptr<const CapturePoint> point) {
    const std::lock_guard lock(mutex_);
    captured_ = std::move(point);
  }

  std::optional<Recording> latest() const {
    const std::lock_guard lock(mutex_);
    return latest_;
  }

 private:
  const bool timed_;
  mutable std::mutex mutex_;
  std::optional<Recording> latest_;
  std::shared_ptr<const CapturePoint> captured_;
};

}  // namespace anywarp::runtime
