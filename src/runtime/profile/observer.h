#pragma once

#include <cuda.h>

#include <atomic>
#include <memory>
#include <optional>

#include "support/trace.h"

namespace anywarp::runtime {

// What a stream was given. `start` and `end` are 0 until the device writes them.
struct QueuedWork : trace::Event {
  enum class Memory : uint8_t { Pageable, Pinned, Device, Managed };

  uint64_t context = 0;
  uint32_t static_shared_bytes = 0;
  uint32_t dynamic_shared_bytes = 0;
  std::optional<uint32_t> fill_value;
  Memory from = Memory::Device;
  Memory to = Memory::Device;
};

// A profiler inside the program, which is CUPTI. It is called on the thread that makes the API call, and is
// never destroyed.
class Observer {
 public:
  // Of an outermost call.
  virtual void call_began() = 0;
  virtual void call_ended(const char* function, int result) = 0;
  // A stream's lock is held.
  virtual void work_queued(std::shared_ptr<QueuedWork> work) = 0;
  virtual void context_created(CUcontext context) = 0;
  virtual void context_ending(CUcontext context) = 0;

 protected:
  ~Observer() = default;
};

// Each is null while nothing of its kind is wanted.
struct Observers {
  std::atomic<Observer*> of_activity = nullptr;
  std::atomic<Observer*> of_contexts = nullptr;
};

// libcuda's. Other libraries reach it through the driver's extension.
inline constinit Observers observers;

}  // namespace anywarp::runtime
