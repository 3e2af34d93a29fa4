#pragma once

#include <mutex>
#include <vector>

#include "runtime/device/cpu/host_call_threads.h"
#include "runtime/device/device.h"
#include "runtime/device/hip/library.h"

namespace anywarp::runtime::hip {

inline void* pointer(Address address) { return reinterpret_cast<void*>(address); }

// A hipStream_t or a hipEvent_t. Making one is slow, so the last owner hands it back for reuse.
using Handle = std::shared_ptr<void>;

// One GPU, with what its memory, kernels and queues share. Thread-safe, and never destroyed.
class Gpu {
 public:
  // Throws CUDA_ERROR_NO_DEVICE for a chip that we have no code for.
  Gpu(const Library& hip, int index);

  // Makes it the calling thread's device. Throws once the process is exiting.
  const Library& enter() const;

  Handle borrow_stream();
  Handle borrow_event(bool is_timed);
  // When a timed event was reached, in nanoseconds.
  uint64_t time_of(const Handle& event);
  // Waits for the copy, and for nothing else.
  void download(void* to, Address from, size_t bytes);

  // HIP waits for every stream before it frees anything, so that is put off until no queue has work.
  void count_busy_queue(int change) { busy_queues_ += change; }
  bool is_idle() const { return busy_queues_ == 0; }
  void when_idle(std::function<void()> chore);
  void do_chores_if_idle();

  const Library& hip;
  const int index;
  const Properties properties;
  const amd::Chip& chip;
  const Capabilities capabilities;
  const uint32_t nanoseconds_per_tick;
  cpu::HostCallThreads helpers;

 private:
  Handle borrow(std::vector<void*>& spares, Result (*create)(void**, unsigned), unsigned flags,
                const char* action);

  std::atomic<int> busy_queues_ = 0;
  std::mutex mutex_;
  std::vector<void*> spare_streams_, spare_events_, spare_timed_events_;
  std::vector<std::function<void()>> chores_;
  std::mutex clock_mutex_;
  Handle reference_;
  int64_t reference_time_ = 0;
};

}  // namespace anywarp::runtime::hip
