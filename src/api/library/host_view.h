#pragma once

#include <vector>

#include "api/library/queue.h"

namespace anywarp::library {

// The last two are for memory of which only a part is read, such as a triangle. The rest may be
// uninitialised.
enum class Access { Read, Write, Update, ReadPart, UpdatePart };

// Lets host tasks work on device memory, on any device and in stream order. Where the device is the host they
// get the memory itself. Elsewhere they get a copy in pinned memory, with the same layout.
class HostView {
 public:
  // Tasks that may block, such as for another rank, get a thread of their own.
  explicit HostView(const Queue& queue, bool may_block = false) : queue_(queue), may_block_(may_block) {}

  // What the tasks use for `height` runs of `width` elements, `pitch` apart. The gaps are not touched.
  template <typename T>
  T* map(const char* role, Access access, T* device, size_t width, size_t height = 1, size_t pitch = 0) {
    return static_cast<T*>(
        map_bytes(role, access, device, width * sizeof(T), height, (height > 1 ? pitch : width) * sizeof(T)));
  }

  // Queues the tasks, as Queue::run_tasks does, and then the copies back. Call it once.
  template <typename Task>
  void run(uint64_t count, Task task) {
    queue_.run_tasks(count, std::move(task), operands_, may_block_);
    copy_back();
  }

  const Queue& queue() const { return queue_; }

 private:
  struct Staged {
    std::shared_ptr<void> host;
    Operand device;
  };

  void* map_bytes(const char* role, Access access, const void* device, size_t width, size_t height,
                  size_t pitch);
  void copy_back();

  const Queue queue_;
  bool may_block_;
  std::vector<Operand> operands_;
  std::vector<Staged> staged_;
};

}  // namespace anywarp::library
