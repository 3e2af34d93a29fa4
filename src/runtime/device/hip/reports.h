#pragma once

#include "contract/gpu_abi.h"
#include "runtime/device/hip/allocator.h"

namespace anywarp::runtime::hip {

// The gpu_abi::Status of one queue's launches. It lies in device memory, since not every bus has atomics. The
// queue's lock guards it.
class Reports {
 public:
  Reports(Gpu& gpu, Allocator& allocator) : gpu_(gpu), allocator_(allocator) {}

  // For a launch that is about to be issued. If nothing is in flight, all the room is free again.
  Address provide(const Launch& launch, void* stream, bool is_drained);
  // Queues a copy of the status to the host. Null if no launch has had it since the last.
  std::unique_ptr<Memory> take_snapshot(void* stream);
  // Once that copy is over: prints what is new, and raises a failure. `name_of` gets a launch's tag.
  void deliver(std::unique_ptr<Memory> snapshot, const std::function<std::string(uint32_t)>& name_of,
               FaultSignal& faults);

 private:
  std::string fetch_string(Address address) const;

  Gpu& gpu_;
  Allocator& allocator_;
  std::unique_ptr<Memory> status_;
  std::vector<std::unique_ptr<Memory>> spare_snapshots_;
  uint32_t capacity_ = 0;
  uint32_t delivered_ = 0;
  bool may_have_changed_ = false;
};

}  // namespace anywarp::runtime::hip
