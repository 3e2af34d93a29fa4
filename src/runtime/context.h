#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "runtime/allocation_map.h"
#include "runtime/device/device.h"
#include "runtime/input_copies.h"

namespace anywarp::runtime {

class Stream {
 public:
  Stream(std::shared_ptr<Queue> queue, unsigned flags);

  bool is_blocking() const { return (flags & CU_STREAM_NON_BLOCKING) == 0; }

  const uint64_t id;
  const unsigned flags;
  std::atomic<int> priority = 0;
  // Hints that we keep only for the program to read back. The API layer guards them.
  CUaccessPolicyWindow access_policy = {};
  CUsynchronizationPolicy sync_policy = CU_SYNC_POLICY_AUTO;

 private:
  friend class Context;

  bool is_idle() const { return queue_->reached(last_ticket_); }
  SyncPoint end() const { return {queue_, last_ticket_}; }

  const std::shared_ptr<Queue> queue_;
  // The rest is guarded by the context's mutex.
  uint64_t last_ticket_ = 0;
  uint64_t seen_by_legacy_ = 0;  // the last of our tickets for which the legacy stream waits
  uint64_t seen_of_legacy_ = 0;  // and the reverse
  InputCopies input_copies_;
  bool destroyed_ = false;
};

// Orders the work of its streams, and remembers the first kernel fault. Thread-safe.
class Context {
 public:
  Context(CUcontext handle, CUdevice ordinal, Device& device, const AllocationMap& allocations,
          unsigned flags);

  const CUcontext handle;
  const CUdevice ordinal;
  const uint64_t id;  // differs after a reset, unlike the primary context's handle
  std::atomic<unsigned> flags;
  std::atomic<CUfunc_cache> cache_config = CU_FUNC_CACHE_PREFER_NONE;

  size_t limit(CUlimit which) const;
  void set_limit(CUlimit which, size_t value);

  const std::shared_ptr<Stream>& legacy_stream() const { return legacy_; }
  std::shared_ptr<Stream> create_stream(unsigned stream_flags);
  // Belongs to no stream, so nothing waits for it. Its failures are the context's.
  std::shared_ptr<Queue> create_side_queue() const { return device_.create_queue(faults_); }
  // Its work goes on, and still counts for synchronisation.
  void destroy_stream(Stream& stream);

  // The legacy stream and the blocking streams wait for each other's earlier work.
  // Blocks only when thousands of the stream's commands are outstanding.
  // A stream that is being captured only records the command.
  // Nothing comes between the command and its `sequel`.
  SyncPoint submit(Stream& stream, Command command, std::function<void()> sequel = nullptr);
  // `function` gets the context's status at the time.
  void submit_host_call(Stream& stream, std::function<void(CUresult)> function);

  // These four write what kernels have printed, and throw the fault if there is one.
  bool is_idle(Stream& stream);
  void wait(const SyncPoint& point);
  void synchronize(Stream& stream);
  void synchronize();

  // Waits for all work, whether or not it failed.
  void drain();
  // Waits likewise, and accepts no more until `action` returns.
  void run_while_idle(const std::function<void()>& action);
  // For what no queue can signal. Gives up at a fault.
  void poll_until(const std::function<bool()>& ready) const;
  // The Failure has its message only the first time.
  void throw_if_faulted();
  bool is_faulted() const { return faults_->raised(); }
  void raise(Fault fault) { faults_->raise(std::move(fault)); }

  // Returns whether that changes anything. Only a record: the devices share one address space.
  bool set_peer_access(const Context& peer, bool enabled);
  bool has_peer_access(const Context& peer);

  Device& device() const { return device_; }
  KernelHeap& heap() const { return *heap_; }

 private:
  uint64_t enqueue(Stream& stream, Command command);
  void order_with_legacy_stream(Stream& stream);
  std::vector<SyncPoint> unfinished_work(const Stream* before);

  Device& device_;
  const AllocationMap& allocations_;
  const std::shared_ptr<FaultSignal> faults_ = std::make_shared<FaultSignal>();
  std::atomic<bool> fault_reported_ = false;
  std::array<std::atomic<size_t>, CU_LIMIT_PERSISTING_L2_CACHE_SIZE + 1> limits_ = {1024, 1 << 20, 8 << 20, 2,
                                                                                    2048, 64,      0};
  const std::shared_ptr<KernelHeap> heap_;
  const std::shared_ptr<Stream> legacy_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Stream>> streams_;  // all but the legacy one
  std::set<uint64_t> peers_;                      // by id
};

// For a host call that queues work and waits for it, as a part of the call's own stream.
class SideStream {
 public:
  // Calls `body` with one. What that throws becomes the context's fault.
  static void run(Context& context, const std::function<void(SideStream&)>& body);

  // Returns whether the context is still free of faults.
  bool wait();

  Context& context;
  Stream& stream;
};

}  // namespace anywarp::runtime
