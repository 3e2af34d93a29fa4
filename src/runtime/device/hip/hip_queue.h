#pragma once

#include <condition_variable>
#include <deque>
#include <set>

#include "runtime/device/hip/launcher.h"
#include "runtime/device/hip/reports.h"

namespace anywarp::runtime::hip {

// What all of a GPU's queues share. The lock guards each of them.
struct Engine {
  Gpu gpu;
  Allocator allocator{gpu};
  std::mutex mutex = {};
  std::condition_variable issued = {};
  Keepsakes released = {};  // to be destroyed without the lock
};

// A command is issued to a HIP stream at once, by the thread that submits it. One that would block is left to
// a helper thread, and so are those behind it. Events cost the GPU time, so there is one only where somebody
// asks how far the stream is; whoever sees it reached finishes the commands before it.
class HipQueue final : public Queue, public std::enable_shared_from_this<HipQueue> {
 public:
  HipQueue(Engine& engine, std::shared_ptr<FaultSignal> faults);
  HipQueue(const HipQueue&) = delete;
  HipQueue& operator=(const HipQueue&) = delete;
  ~HipQueue() override;

  uint64_t submit(Command command) override;
  bool reached(uint64_t ticket) const override;
  void wait(uint64_t ticket) override;

 private:
  struct Issued {
    Keepsakes kept;
    const std::string* kernel = nullptr;
    SyncPoint awaited = {};
  };
  struct Checkpoint {
    uint64_t ticket;
    Handle event = nullptr;  // null if there is nothing to wait for
    std::unique_ptr<Memory> snapshot = nullptr;
    uint64_t* nanoseconds = nullptr;
  };

  uint64_t last_issued() const { return finished_ + issued_.size(); }
  void* stream();
  // Turns what `step` throws into the context's fault.
  void guard(const std::function<void()>& step);

  bool would_block(const Command& command) const;
  void issue_waiting();
  void issue(Command command);
  void issue_action(const Command& command, Issued& entry);
  void run_blocking(const Command& command);

  // Makes sure that one ends at the ticket or soon after, once it has been issued.
  void want_checkpoint(uint64_t ticket);
  void add_checkpoint(uint64_t* nanoseconds = nullptr);
  const Checkpoint& checkpoint_for(uint64_t ticket) const;
  void poll();
  // The GPU must be known to have got there.
  void finish_until(uint64_t ticket);

  Engine& engine_;
  Gpu& gpu_;
  const std::shared_ptr<FaultSignal> faults_;
  Handle stream_;
  Launcher launcher_;
  Reports reports_;
  std::deque<Command> waiting_;  // a helper has the first
  std::deque<Issued> issued_;
  std::deque<Checkpoint> checkpoints_;
  std::set<uint64_t> wanted_;
  std::atomic<uint64_t> finished_ = 0;
  uint64_t last_checkpoint_ = 0;
  bool has_unmarked_work_ = false;  // on the GPU, since the last checkpoint
};

}  // namespace anywarp::runtime::hip
