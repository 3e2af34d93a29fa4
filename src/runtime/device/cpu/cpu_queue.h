#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <vector>

#include "runtime/device/cpu/host_call_threads.h"
#include "runtime/device/cpu/memory_job.h"
#include "runtime/device/cpu/worker_pool.h"
#include "runtime/device/device.h"

namespace anywarp::runtime::cpu {

class CpuQueue;

// What the queues of a device share. Never destroyed.
struct Engine {
  Engine(uint32_t workers, std::span<const int> cpus) : pool(workers, cpus) {}

  WorkerPool pool;
  HostCallThreads host_calls;
  std::atomic<int> running_host_calls = 0;
  // Guards every queue of every CPU device, since they wait for each other.
  alignas(64) static inline BriefMutex mutex;
  // The queues that have reached a cooperative launch. Only the first runs it: two could each hold workers
  // that the other waits for.
  std::deque<CpuQueue*> cooperating;
};

// A queue has no thread. Whichever thread finishes a command, or submits to an idle queue, starts the next.
class CpuQueue final : public Queue, public std::enable_shared_from_this<CpuQueue> {
 public:
  CpuQueue(Engine& engine, std::shared_ptr<FaultSignal> faults)
      : engine_(engine), faults_(std::move(faults)) {}

  uint64_t submit(Command command) override;
  bool reached(uint64_t ticket) const override { return finished_.load(std::memory_order_acquire) >= ticket; }
  void wait(uint64_t ticket) override;

 private:
  struct Dependent {
    uint64_t ticket;
    CpuQueue* queue;
  };
  class Progress;

  void advance(Progress& progress);
  void retire_front(Progress& progress);
  void finish_front();
  void post_cooperative_launch();

  // Each returns whether the command has already finished. If not, finish_front() follows.
  bool start(const Mark& mark);
  bool start(const Launch& launch);
  bool start(const Transfer& transfer);
  bool start(const HostCall& call);
  bool start(const Tasks& tasks);
  static bool start(const HipCall& /*call*/) { std::abort(); }  // the core gives these only to the HIP device
  bool start(const Wait& wait);

  Engine& engine_;
  const std::shared_ptr<FaultSignal> faults_;
  std::deque<Command> commands_;    // the front one has started
  std::shared_ptr<CpuQueue> self_;  // set while there are commands
  uint64_t submitted_ = 0;
  std::vector<Dependent> dependents_;
  uint64_t wake_at_ = UINT64_MAX;  // the lowest ticket for which a thread sleeps
  std::atomic<uint32_t> wake_count_ = 0;
  alignas(64) std::atomic<uint64_t> finished_ = 0;
};

}  // namespace anywarp::runtime::cpu
