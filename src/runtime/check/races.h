#pragma once

#include "runtime/check/block_order.h"
#include "runtime/check/bounds.h"

namespace anywarp::check {

// Compares one worker's accesses with the records that earlier ones have left, and leaves its own.
class Races {
 public:
  struct Access {
    uint32_t thread;
    uint32_t number;  // of its site
    const probes::Site& site;
    Address address;
    uint64_t object;
    uint64_t bits;  // that a store writes
  };

  Races(WorkerFindings& findings, Bounds& bounds, BlockOrder& order);

  // Both return whether the access reads memory that nothing has written.
  bool access_global(const Access& access, Region& region);
  bool access_shared(const Access& access);

  void commit_copies(uint32_t thread);
  // See probes::SiteKind::AwaitCopies.
  void await_copies(uint32_t thread, uint32_t groups_left);

 private:
  struct Copy {
    uint32_t cell;
    uint32_t group;
  };
  struct Thread {
    Address last_read = 0;
    uint32_t last_place = 0;
    uint32_t groups = 0;
    std::vector<Copy> copies;
  };

  Record stamp(const Access& access);
  // Returns the write that the cell had.
  template <bool kIsShared>
  Record visit(const Access& access, const Shadow& shadow, size_t cell, Record ours, Region* region);
  template <bool kIsShared>
  bool is_earlier(Record theirs, Record ours);
  bool writes_the_same(const Access& access, Record ours, Record theirs);
  void compare(const Access& access, Record ours, Record theirs, bool they_write, Region* region);
  void report(const Access& access, Record theirs, Kind kind, const std::atomic<bool>* excuse);
  bool is_in_flight(Record record) const { return (record & findings_.operation.last_time()) == findings_.operation.last_time(); }

  WorkerFindings& findings_;
  Bounds& bounds_;
  BlockOrder& order_;
  const KernelFacts& kernel_;
  const Address shared_base_;
  const unsigned shared_shift_;  // a cell of shared memory is as small as the kernel's smallest access
  const Shadow shared_;
  std::vector<Thread> threads_;
  std::set<std::pair<uint32_t, uint32_t>> differing_writes_;  // by their places
};

}  // namespace anywarp::check
