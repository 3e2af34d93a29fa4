#pragma once

#include "runtime/check/bounds.h"
#include "runtime/device/cpu/watcher.h"

namespace anywarp::check {

// `on_waiting` is called, by any worker, once the kernel seems to be waiting for something outside it.
std::shared_ptr<runtime::LaunchWatch> watch_launch(Checker& checker, Operation& operation,
                                                   std::function<void()> on_waiting);

// What a worker does in a launch with any instrumentation, or none: it checks the heap and the probes of
// Bounds.
class BasicWatcher : public runtime::cpu::Watcher {
 public:
  BasicWatcher(Checker& checker, Operation& operation, const cpu_abi::BlockContext& block,
               runtime::cpu::Workspace& workspace, const std::function<void()>& on_waiting);
  ~BasicWatcher() override;

  uint64_t* words() override { return words_.data(); }
  uint64_t probe(uint32_t thread, uint32_t site, uint64_t root, uint64_t object,
                 uint64_t /*unused*/) override;
  bool keep_polling(uint32_t thread) override;
  Address allocate(runtime::KernelHeap& heap, size_t bytes) override;
  bool release(runtime::KernelHeap& heap, uint32_t thread, Address address) override;

 protected:
  // Memory has been freed.
  virtual void forget_windows() { std::ranges::fill(words_, 0); }
  // Whether every kernel has done nothing but poll for a long time, while the host waits.
  bool is_stalled(bool has_progressed);

  WorkerFindings findings_;
  Bounds bounds_;
  const std::vector<probes::Site>& sites_;
  std::vector<uint64_t> words_;

 private:
  const std::function<void()>& on_waiting_;
  std::list<Checker::Pulse>::iterator pulse_;
  uint64_t first_poll_ = 0;
};

}  // namespace anywarp::check
