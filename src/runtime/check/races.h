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

  Races(WorkerFindings& findings, Bounds& bounds);

  BlockOrder& order() { return order_; }

  // Both return whether the access reads memory that nothing has written.
  bool access_global(const Access& access, Region& region);
  bool access_shared(const Access& access);

  // The same, inline, for one cell of an access that is neither atomic nor asynchronous. It returns false
  // unless that is plainly in order and reads nothing unwritten; the access must then be made again, as
  // above.
  template <bool kIsShared, bool kIsLoad>
  [[gnu::always_inline]] bool try_cell(uint32_t thread, const Shadow::View& view, size_t cell,
                                       Record place_and_bytes);
  // The commonest reads, in a few instructions.
  template <bool kIsShared>
  [[gnu::always_inline]] bool try_first(uint32_t thread, const Shadow::View& view, size_t cell,
                                        Record place_and_bytes);
  // After either, for a read.
  void note_read(uint32_t thread, Address address, uint32_t place) {
    if (has_atomics_)
      std::tie(threads_[thread].last_read, threads_[thread].last_place) = std::pair(address, place);
  }

  bool has_atomics() const { return has_atomics_; }
  void begin_block(uint64_t index);
  const Shadow& shared() const { return shared_; }
  unsigned shared_shift() const { return shared_shift_; }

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
  bool is_in_flight(Record record) const {
    return (record & findings_.operation.last_time()) == findings_.operation.last_time();
  }

  WorkerFindings& findings_;
  Bounds& bounds_;
  const KernelFacts& kernel_;
  const Address shared_base_;
  const unsigned shared_shift_;  // a cell of shared memory is as small as the kernel's smallest access
  const Shadow shared_;
  const bool has_atomics_;
  bool is_early_block_ = false;
  std::vector<Thread> threads_;
  std::set<std::pair<uint32_t, uint32_t>> differing_writes_;  // by their places
  BlockOrder order_;
};

template <bool kIsShared>
inline bool Races::try_first(uint32_t thread, const Shadow::View& view, size_t cell, Record place_and_bytes) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  const auto is_of_earlier_operation = [&](Record theirs) {
    return order_.streams.is_known_earlier(operation_of(theirs));
  };
  const Record write = view.write(cell).load(kRelaxed);
  if (kIsShared ? !order_.is_before_barrier(write)
                : is_early_block_ || write == 0 || !is_of_earlier_operation(write))
    return false;
  const Record ours = order_.stamp(thread) | place_and_bytes;
  const Record first = view.read(cell, 0).load(kRelaxed);
  if (kIsShared ? order_.is_before_barrier(first) || !order_.is_same_block(first, ours)
                : is_of_earlier_operation(first)) {
    view.read(cell, 0).store(ours, kRelaxed);
    return true;
  }
  return order_.adds_nothing<kIsShared>(first, view.read(cell, 1).load(kRelaxed), ours);
}

template <bool kIsShared, bool kIsLoad>
inline bool Races::try_cell(uint32_t thread, const Shadow::View& view, size_t cell, Record place_and_bytes) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  // Blocks that start together are the likeliest to meet at the same moment.
  if (!kIsShared && is_early_block_) return false;
  const Record ours = order_.stamp(thread) | place_and_bytes;
  const auto is_earlier_in_block = [&](Record theirs) {
    return order_.is_before_barrier(theirs) || order_.is_earlier_in_warp(theirs, ours, thread);
  };
  const auto is_earlier = [&](Record theirs) {
    return (kIsShared ? !order_.is_same_block(theirs, ours)
                      : order_.streams.is_known_earlier(operation_of(theirs))) ||
           is_earlier_in_block(theirs);
  };
  const Record write = view.write(cell).load(kRelaxed);
  if (kIsShared && kIsLoad ? !is_earlier_in_block(write) : !is_earlier(write)) return false;
  const Record first = view.read(cell, 0).load(kRelaxed);
  if constexpr (!kIsLoad) {
    if (!is_earlier(first) || !is_earlier(view.read(cell, 1).load(kRelaxed))) return false;
    view.write(cell).store(ours, kRelaxed);
    return true;
  }
  if (!kIsShared && write == 0 &&
      __atomic_load_n(reinterpret_cast<const uint32_t*>(view.first_word) + cell, __ATOMIC_RELAXED) == kPoison)
    return false;
  if (is_earlier(first)) {
    view.read(cell, 0).store(ours, kRelaxed);
    return true;
  }
  const Record second = view.read(cell, 1).load(kRelaxed);
  if (order_.is_intricate() || (!kIsShared && operation_of(first) != operation_of(ours))) return false;
  const bool is_further =
      (order_.is_same_warp(first, second) && !order_.is_same_warp(first, ours)) ||
      (!kIsShared && order_.is_same_block(first, second) && !order_.is_same_block(first, ours));
  if (!is_further && !is_earlier(second)) return kIsShared || operation_of(second) == operation_of(ours);
  view.read(cell, 1).store(ours, kRelaxed);
  return true;
}

}  // namespace anywarp::check
