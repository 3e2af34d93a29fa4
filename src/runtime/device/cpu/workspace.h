#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/device/cpu/fiber_block.h"
#include "runtime/device/cpu/mapping.h"

namespace anywarp::runtime::cpu {

// The memory in which one worker runs blocks. Methods throw when the system has none to give.
class Workspace {
 public:
  // The calling worker's own, which lasts as long as the process.
  static Workspace& of_this_thread();

  std::byte* parameters() const { return parameters_.data(); }
  std::byte* shared() const;
  std::byte* scratch(size_t bytes);
  FiberBlock& fibers() { return fibers_; }

  // Whether a faulting address is just outside shared memory, or one of the stacks.
  bool is_near_shared(uintptr_t address) const { return shared_.covers(address); }
  bool is_near_stack(uintptr_t address) const;
  // The start and the size of the stacks or the scratch memory, if they hold the address.
  std::pair<uintptr_t, size_t> local_memory_around(uintptr_t address) const;

 private:
  Workspace();

  Mapping parameters_;
  Mapping shared_;
  Mapping scratch_;
  FiberBlock fibers_;
  uintptr_t stack_guard_ = 0;
  size_t stack_guard_bytes_ = 0;
  size_t stack_bytes_ = 0;
};

}  // namespace anywarp::runtime::cpu
