#pragma once

#include <condition_variable>
#include <list>

#include "runtime/allocation_map.h"
#include "runtime/check/arena.h"
#include "runtime/check/kernel_blocks.h"
#include "runtime/check/operation.h"
#include "runtime/check/regions.h"
#include "runtime/check/reporter.h"

namespace anywarp::check {

// What all of a process's checks share. It is never destroyed. Thread-safe.
class Checker {
 public:
  // Null unless the process runs under `anywarp check`.
  static Checker* active();

  // The core calls these five. The last two are for calls that it refuses.
  void note_allocation(const runtime::Allocation& allocation);
  void note_free(const runtime::Allocation& allocation);
  void note_leak(Address start);
  void note_bad_free(Address address);
  void note_bad_transfer(Address start, size_t bytes, const char* verb);

  // Says what is wrong with `bytes` at an address that no live region holds. `subject` is as in "a copy
  // reads". The first note has no place yet.
  Finding explain_stray(const std::string& subject, Address address, size_t bytes) const;
  // Whether an access there would not fault, and is ordinary host memory.
  bool is_host_memory(Address address) const;

  // Gives it a number, which an older one may lose.
  void enter(const std::shared_ptr<Operation>& operation);
  // Null if there is none.
  std::shared_ptr<Operation> operation(uint32_t number);

  // An atomic or volatile write passes a fence's serial number on to those that read the address.
  uint64_t next_fence() { return ++fences_; }
  void publish(Address address, uint64_t serial, const Operation& by);
  // Returns it, and the number of the operation.
  std::pair<uint64_t, uint32_t> published(Address address) const;

  Reporter reporter;
  Regions regions;
  Arena device_memory;  // closed while no command runs
  Arena host_memory;
  KernelBlocks kernel_blocks{regions};

  // The state of the queues, which checked_queue.h explains.
  std::mutex mutex;
  std::condition_variable changed;
  Clock known_to_host;
  Clock finished;
  std::vector<size_t> free_queues;
  size_t queues = 0;
  size_t blocking_commands = 0;
  size_t busy_commands = 0;  // other than launches
  uint64_t host_waits = 0;   // now
  uint64_t last_query = 0;   // in nanoseconds

  // Whether a worker does nothing but poll.
  struct Pulse {
    uint64_t idle_since = 0;  // 0 while it makes progress
    uint64_t last_seen = 0;
  };
  std::list<Pulse> pulses;

 private:
  static constexpr size_t kFlags = 1 << 14;

  Checker();
  bool forgive_host_fault(Address address, const char* verb);
  void report_leak(const RegionFacts& region);
  void report_leaks();
  friend void report_leaks_at_exit();

  std::mutex operations_mutex_;
  std::array<std::shared_ptr<Operation>, kOperations> operations_;
  uint32_t last_number_ = 0;
  std::atomic<uint64_t> fences_ = 0;
  std::array<std::atomic<uint64_t>, kFlags> flags_ = {};
};

}  // namespace anywarp::check
