#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "runtime/context.h"
#include "runtime/shared_event.h"

namespace anywarp::runtime {

struct CapturePoint;

// Thread-safe. Recording again does not affect those who already wait.
class Event {
 public:
  struct Recording {
    SyncPoint point;
    std::shared_ptr<uint64_t> nanoseconds;  // valid once the point is reached; null without timing

    bool is_reached() const { return point.queue->query(point.ticket); }
  };

  explicit Event(bool timed, std::shared_ptr<SharedEvent> shared = nullptr)
      : shared(std::move(shared)), timed_(timed) {}

  // Set for an interprocess event, whose latest recording may be another process's.
  const std::shared_ptr<SharedEvent> shared;

  void record(Context& context, Stream& stream) {
    if (shared) {
      context.submit(
          stream,
          {HostCall{[state = shared, number = shared->begin_recording()] { state->finish(number); }}});
    }
    const auto nanoseconds = timed_ ? std::make_shared<uint64_t>() : nullptr;
    const SyncPoint point = context.submit(stream, {Mark{nanoseconds.get()}, nanoseconds});
    const std::lock_guard lock(mutex_);
    latest_ = {point, nanoseconds};
    captured_ = nullptr;
  }

  // Whether its latest recording, if it has one, has been reached.
  bool is_complete() const {
    if (shared) return shared->is_finished(shared->latest());
    const std::optional<Recording> recording = latest();
    return !recording || recording->is_reached();
  }

  // Makes the stream wait for the latest recording.
  void hold(Context& context, Stream& stream) const {
    if (shared) {
      context.submit(stream, {HostCall{[&context, state = shared, number = shared->latest()] {
                       context.poll_until([&] { return state->is_finished(number); });
                     }}});
    } else if (const auto recording = latest()) {
      context.submit(stream, {Wait{recording->point}});
    }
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
