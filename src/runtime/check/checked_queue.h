#pragma once

#include <deque>
#include <map>

#include "runtime/check/checker.h"

namespace anywarp::check {

// Runs each command to its end while the program's call waits, unless something on the device is waiting for
// the program. So device memory can be closed to the host whenever the program's own code runs.
//
// The order that the program has asked for is kept apart from that, in vector clocks. A ticket counts as
// reached only once the program has waited for it or asked about it, so the core leaves out no wait as
// needless. The host's threads share one clock. The checker's lock guards the queue.
class CheckedQueue final : public runtime::Queue, public std::enable_shared_from_this<CheckedQueue> {
 public:
  CheckedQueue(Checker& checker, std::shared_ptr<Queue> inner, std::shared_ptr<runtime::FaultSignal> faults);
  ~CheckedQueue() override;

  uint64_t submit(runtime::Command command) override;
  void settle(uint64_t ticket) override;
  bool reached(uint64_t ticket) const override;
  bool query(uint64_t ticket) override;
  void wait(uint64_t ticket) override;

 private:
  struct Pending {
    runtime::Command command;
    HostStack stack;
    Clock known_to_host;
  };

  bool is_over(uint64_t ticket) const { return checker_.finished.at(number_) >= ticket; }
  void add_past_to(Clock& clock, uint64_t ticket) const;
  void drain();
  // These run without the lock, and return what the queue has learnt.
  Clock run(Pending pending, const Clock& before, uint64_t ticket);
  Clock run_wait(const runtime::SyncPoint& point);
  Clock run_host_call(const runtime::HostCall& call, const Clock& before);
  void run_launch(runtime::Launch launch, const std::shared_ptr<Operation>& operation);
  void run_inside(runtime::Command command);

  Checker& checker_;
  const std::shared_ptr<Queue> inner_;
  const std::shared_ptr<runtime::FaultSignal> faults_;
  size_t number_ = 0;
  uint64_t submitted_ = 0;
  std::deque<Pending> pending_;
  bool is_draining_ = false;
  Clock clock_;                                        // without the queue's own tickets
  std::map<uint64_t, Clock, std::greater<>> history_;  // what it became at each ticket that changed it
};

}  // namespace anywarp::check
