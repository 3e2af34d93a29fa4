#include "runtime/device/cpu/workspace.h"

#include <pthread.h>
#include <sys/resource.h>

#include "contract/cpu_abi.h"
#include "runtime/device/limits.h"

namespace anywarp::runtime::cpu {
namespace {

// Shared addresses are 32-bit offsets, so guards this wide catch every stray one.
size_t shared_guard_bytes() {
  rlimit address_space = {};
  getrlimit(RLIMIT_AS, &address_space);
  return address_space.rlim_cur == RLIM_INFINITY ? size_t{4} << 30 : kHugePageBytes;
}

}  // namespace

Workspace::Workspace()
    : parameters_(limits::kParameterBytes),
      shared_(limits::kSharedBytesOptIn + 2 * cpu_abi::kSharedSlack, shared_guard_bytes()) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* lowest = nullptr;
  pthread_attr_getstack(&attributes, &lowest, &stack_bytes_);
  pthread_attr_getguardsize(&attributes, &stack_guard_bytes_);
  pthread_attr_destroy(&attributes);
  stack_guard_ = reinterpret_cast<uintptr_t>(lowest) - stack_guard_bytes_;
}

Workspace& Workspace::of_this_thread() {
  static thread_local auto* workspace = new Workspace;
  return *workspace;
}

std::byte* Workspace::shared() const { return shared_.data() + cpu_abi::kSharedSlack; }

std::byte* Workspace::scratch(size_t bytes) {
  if (bytes > scratch_.size()) scratch_ = Mapping(bytes);
  return scratch_.data();
}

bool Workspace::is_near_stack(uintptr_t address) const {
  return address - stack_guard_ < stack_guard_bytes_ || fibers_.is_stack_address(address);
}

std::pair<uintptr_t, size_t> Workspace::local_memory_around(uintptr_t address) const {
  const auto range_of = [](const Mapping& mapping) {
    return std::pair(reinterpret_cast<uintptr_t>(mapping.data()), mapping.size());
  };
  for (const auto& range :
       {range_of(fibers_.stacks()), range_of(scratch_), {stack_guard_ + stack_guard_bytes_, stack_bytes_}}) {
    if (address - range.first < range.second) return range;
  }
  return {};
}

}  // namespace anywarp::runtime::cpu
