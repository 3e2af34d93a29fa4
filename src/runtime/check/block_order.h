#pragma once

#include "contract/cpu_abi.h"
#include "runtime/check/stream_order.h"

namespace anywarp::check {

// Which accesses of a launch come before a thread of the block that a worker is running. Each warp has a
// time, which moves on when the warp synchronises.
class BlockOrder {
 public:
  BlockOrder(Checker& checker, Operation& operation);

  void begin_block(uint64_t index);
  // The record of the thread's next access, without a place or bytes.
  Record stamp(uint32_t thread) {
    Warp& warp = all_warps_[thread / kLanes];
    warp.has_accessed = true;
    return identity_ | Record{thread} << thread_shift_ | warp.now;
  }

  // Whether it comes before the running thread, which has made the record `ours`.
  bool is_earlier(Record theirs, Record ours) {
    const Record difference = (theirs ^ ours) & identity_mask_;
    if (operation_of(difference) != 0) return streams.is_earlier(operation_of(theirs));
    if (difference == 0) return true;
    if ((difference & block_mask_) == 0)
      return (theirs & last_time_) < barrier_time_ || is_earlier_in_block(theirs, ours);
    return has_acquired_ && is_released(theirs, ours, false);
  }

  // The usual cases of that.
  bool is_before_barrier(Record theirs) const {
    return (theirs & block_and_time_mask_) - identity_ < barrier_time_;
  }
  bool is_earlier_in_warp(Record theirs, Record ours, uint32_t thread) const {
    const Record apart = (theirs ^ ours) & identity_mask_;
    return apart < warp_span_ &&
           (theirs & last_time_) < (apart == 0 ? last_time_ : all_warps_[thread / kLanes].synced);
  }
  // Whether all three are of one moment, and `ours` is in no other warp, or block, than both the others are.
  template <bool kMustShareBlock>
  bool adds_nothing(Record first, Record second, Record ours) const {
    const Record moment = kMustShareBlock ? block_and_time_mask_ : ~Record{0} << kOperationShift | last_time_;
    if ((((first ^ ours) | (second ^ ours)) & moment) != 0 || is_intricate_) return false;
    return (is_same_warp(first, ours) || !is_same_warp(first, second)) &&
           (kMustShareBlock || is_same_block(first, ours) || !is_same_block(first, second));
  }
  bool is_same_warp(Record one, Record other) const { return ((one ^ other) & identity_mask_) < warp_span_; }

  bool is_same_block(Record one, Record other) const { return ((one ^ other) & block_mask_) == 0; }
  // Higher when the two are less alike: threads, warps, blocks, operations.
  int distance(Record one, Record other) const {
    const Record difference = (one ^ other) & identity_mask_;
    return (operation_of(difference) != 0) + ((difference & block_mask_) != 0) +
           (difference >> thread_shift_ >= kLanes);
  }

  // Whether the block has needed more than barriers and whole warps to order its threads.
  bool is_intricate() const { return is_intricate_; }

  void barrier();
  void sync_lanes(uint32_t warp, uint32_t lanes, bool is_whole_warp);
  void arrive(uint32_t warp, uint32_t barrier);
  void release_barrier(uint32_t barrier, uint32_t waiting_warps);
  void end_warp(uint32_t warp);

  void fence(uint32_t thread, bool is_for_block);
  // Before an atomic or volatile write, and after such a read.
  void publish(uint32_t thread, Address address);
  void acquire(uint32_t thread, Address address);

 private:
  static constexpr uint32_t kLanes = 32;
  // The time before which each lane's, or each warp's, accesses are earlier.
  using Times = std::array<uint32_t, kLanes>;

  struct Warp {
    uint32_t now = 0;
    uint32_t synced = 0;  // for all its lanes; at least the last barrier's time
    bool has_accessed = false;
    bool has_lane_times = false;
    uint64_t fenced = 0;  // serial numbers
    uint64_t acquired = 0;
    Times warp_times = {};  // from named barriers
  };

  uint32_t tick(Warp& warp) const;
  bool is_earlier_in_block(Record theirs, Record ours);
  bool is_released(Record theirs, Record ours, bool is_same_block);
  static void join(Warp& warp, const Warp& other);

  Checker& checker_;
  Operation& operation_;
  const unsigned thread_shift_;
  const uint32_t last_time_;
  const Record identity_mask_;  // the operation, the block and the thread
  const Record block_mask_;     // the first two
  const Record block_and_time_mask_;
  const Record warp_span_;  // two records of one warp differ by less
  Record identity_ = 0;
  uint32_t barrier_time_ = 0;
  bool has_acquired_ = false;
  bool is_intricate_ = false;
  uint64_t publications_ = 0;
  std::array<Warp, kLanes> all_warps_ = {};
  const std::span<Warp> warps_;
  std::vector<std::array<Times, kLanes>> lane_times_;  // by warp
  // What the warps that have arrived at each named barrier know, and last those that have exited.
  std::array<Warp, cpu_abi::kNamedBarriers + 1> arrivals_ = {};
  bool has_arrivals_ = false;
  std::pair<Record, uint64_t> last_release_ = {};  // a warp at a time, and the serial number that released it

 public:
  StreamOrder streams;
};

}  // namespace anywarp::check
