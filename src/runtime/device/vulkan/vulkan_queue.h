#pragma once

#include <deque>

#include "runtime/device/vulkan/engine.h"
#include "runtime/device/vulkan/record_transfer.h"

namespace anywarp::runtime::vk {

// A command first waits, then is issued into a batch, and finishes with that batch. One that the host carries
// out stays at the front until it is done. The engine's lock guards every queue.
class VulkanQueue final : public Queue, public std::enable_shared_from_this<VulkanQueue> {
 public:
  VulkanQueue(Engine& engine, std::shared_ptr<FaultSignal> faults)
      : engine_(engine), faults_(std::move(faults)) {}

  uint64_t submit(Command command) override;
  bool reached(uint64_t ticket) const override { return finished_.load(std::memory_order_acquire) >= ticket; }
  void wait(uint64_t ticket) override;

  // Finishes and issues what it can, and returns whether there was anything.
  bool advance();
  // Returns whether the engine should take it off its list of busy queues.
  bool leave_if_idle();

 private:
  struct Issued {
    uint64_t serial;  // of the batch with which it finishes
    std::shared_ptr<const void> owner;
  };
  enum class HostStep { NotStarted, Running, Done };

  void retire();
  bool issue_front();
  bool is_drained() const { return issued_.empty() && last_serial_ <= engine_.finished_serial_; }
  bool drops_work();
  Submission& next_command();
  bool run_on_host(const std::function<void()>& work, bool is_brief);
  bool stage(const Copy& copy, const Side& to, const Side& from);
  Address status_for(Submission& submission, const Launch& launch);

  // Each returns whether the command has been issued. If not, it is called again later.
  bool issue(const Mark& mark);
  bool issue(const Launch& launch);
  bool issue(const Copy& copy);
  bool issue(const Fill& fill);
  bool issue(const HostCall& call);
  static bool issue(const Tasks& /*tasks*/) { std::abort(); }  // the core gives these only to the CPU
  static bool issue(const HipCall& /*call*/) { std::abort(); }
  bool issue(const Wait& wait);

  Engine& engine_;
  const std::shared_ptr<FaultSignal> faults_;
  std::deque<Command> waiting_;
  std::deque<Issued> issued_;
  uint64_t submitted_ = 0;
  std::atomic<uint64_t> finished_ = 0;
  uint64_t last_serial_ = 0;  // the last batch that the next command follows
  uint64_t epoch_ = 0;        // the next command needs a barrier if there has been none since
  bool is_listed_ = false;
  // How far the front command is.
  HostStep host_step_ = HostStep::NotStarted;
  size_t staged_bytes_ = 0;
};

}  // namespace anywarp::runtime::vk
