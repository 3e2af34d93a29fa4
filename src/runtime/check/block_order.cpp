#include "runtime/check/block_order.h"

#include <algorithm>

#include "runtime/device/cpu/lanes.h"

namespace anywarp::check {
namespace {

using runtime::cpu::for_each_lane;

void raise_all(std::array<uint32_t, 32>& times, const std::array<uint32_t, 32>& others) {
  for (size_t index = 0; index < times.size(); ++index) times[index] = std::max(times[index], others[index]);
}

}  // namespace

BlockOrder::BlockOrder(Checker& checker, Operation& operation)
    : checker_(checker),
      operation_(operation),
      thread_shift_(operation.thread_shift),
      last_time_(operation.last_time()),
      identity_mask_(~Record{0} << kOperationShift | ((kByMany - 1) & ~Record{last_time_})),
      block_mask_(identity_mask_ >> operation.block_shift << operation.block_shift),
      block_and_time_mask_(block_mask_ | last_time_),
      warp_span_(Record{1} << std::min(thread_shift_ + 5, operation.block_shift)),
      warps_(all_warps_.data(), (runtime::limits::volume(operation.block) + kLanes - 1) / kLanes),
      streams(checker, operation) {}

void BlockOrder::begin_block(uint64_t index) {
  identity_ = operation_.identify(index, 0);
  barrier_time_ = 0;
  has_acquired_ = is_intricate_ = false;
  std::ranges::fill(warps_, Warp());
  if (std::exchange(has_arrivals_, false)) arrivals_ = {};
  arrivals_.back() = {};
}

// The last time is for asynchronous copies. A warp stays at the one before, where nothing counts as a race.
uint32_t BlockOrder::tick(Warp& warp) const {
  if (std::exchange(warp.has_accessed, false) && warp.now + 1 < last_time_) ++warp.now;
  return warp.now;
}

bool BlockOrder::is_earlier_in_block(Record theirs, Record ours) {
  const uint32_t time = operation_.time_of(theirs);
  const uint32_t their_thread = operation_.thread_of(theirs);
  const uint32_t thread = operation_.thread_of(ours);
  const Warp& warp = warps_[thread / kLanes];
  if (time < warp.warp_times[their_thread / kLanes] || time + 1 == last_time_) return true;
  if (their_thread / kLanes == thread / kLanes) {
    if (time < warp.synced) return true;
    if (warp.has_lane_times && time < lane_times_[thread / kLanes][thread % kLanes][their_thread % kLanes])
      return true;
  }
  return has_acquired_ && is_released(theirs, ours, true);
}

bool BlockOrder::is_released(Record theirs, Record ours, bool is_same_block) {
  const uint64_t acquired = warps_[operation_.thread_of(ours) / kLanes].acquired;
  if (acquired == 0) return false;
  const uint32_t warp = operation_.thread_of(theirs) / kLanes;
  const uint32_t time = operation_.time_of(theirs);
  const Record key =
      operation_.identify(operation_.block_of(theirs), warp * kLanes) | time | (is_same_block ? kByMany : 0);
  if (last_release_.first != key || last_release_.second == ReleaseLog::kNever) {
    const uint32_t looked_for = time + 1 == last_time_ ? 0 : time;
    last_release_ = {key, operation_.releases->first_release(operation_.block_of(theirs), warp, looked_for,
                                                             is_same_block)};
  }
  return last_release_.second <= acquired;
}

void BlockOrder::join(Warp& warp, const Warp& other) {
  warp.fenced = std::max(warp.fenced, other.fenced);
  warp.acquired = std::max(warp.acquired, other.acquired);
  raise_all(warp.warp_times, other.warp_times);
}

void BlockOrder::barrier() {
  uint64_t fenced = 0;
  uint64_t acquired = 0;
  for (Warp& warp : warps_) {
    barrier_time_ = std::max(barrier_time_, tick(warp));
    fenced = std::max(fenced, warp.fenced);
    acquired = std::max(acquired, warp.acquired);
  }
  for (Warp& warp : warps_)
    std::tie(warp.now, warp.synced, warp.fenced, warp.acquired) =
        std::tie(barrier_time_, barrier_time_, fenced, acquired);
}

void BlockOrder::sync_lanes(uint32_t warp, uint32_t lanes, bool is_whole_warp) {
  Warp& own = warps_[warp];
  const uint32_t now = tick(own);
  if (is_whole_warp) own.synced = now;
  if (now <= own.synced) return;
  is_intricate_ = true;
  lane_times_.resize(warps_.size());
  std::array<Times, kLanes>& table = lane_times_[warp];
  if (!std::exchange(own.has_lane_times, true)) table = {};
  Times shared = {};
  for_each_lane(lanes, [&](uint32_t lane) { raise_all(shared, table[lane]); });
  for_each_lane(lanes, [&](uint32_t lane) { shared[lane] = now; });
  for_each_lane(lanes, [&](uint32_t lane) { table[lane] = shared; });
}

void BlockOrder::arrive(uint32_t warp, uint32_t barrier) {
  has_arrivals_ = is_intricate_ = true;
  Warp& own = warps_[warp];
  own.synced = own.warp_times[warp] = tick(own);
  join(arrivals_[barrier], own);
}

void BlockOrder::release_barrier(uint32_t barrier, uint32_t waiting_warps) {
  join(arrivals_[barrier], arrivals_.back());
  for_each_lane(waiting_warps, [&](uint32_t warp) { join(warps_[warp], arrivals_[barrier]); });
  arrivals_[barrier] = {};
}

void BlockOrder::end_warp(uint32_t warp) { arrivals_.back().warp_times[warp] = tick(warps_[warp]); }

// It stands for its whole warp.
void BlockOrder::fence(uint32_t thread, bool is_for_block) {
  Warp& own = warps_[thread / kLanes];
  std::array<ReleaseLog::Past, kLanes + 1> pasts = {{{thread / kLanes, tick(own)}}};
  size_t count = 1;
  if (barrier_time_ != 0) pasts[count++] = {ReleaseLog::kAllWarps, barrier_time_};
  for (uint32_t warp = 0; has_arrivals_ && warp < warps_.size(); ++warp) {
    if (own.warp_times[warp] != 0 && warp != thread / kLanes) pasts[count++] = {warp, own.warp_times[warp]};
  }
  own.fenced = checker_.next_fence();
  operation_.releases->add(operation_.block_of(identity_),
                           {own.fenced, is_for_block, own.acquired, publications_},
                           std::span(pasts).first(count));
}

void BlockOrder::publish(uint32_t thread, Address address) {
  const Warp& own = warps_[thread / kLanes];
  const uint64_t serial = std::max(own.fenced, own.acquired);
  if (serial == 0) return;
  ++publications_;
  checker_.publish(address, serial, operation_);
}

void BlockOrder::acquire(uint32_t thread, Address address) {
  const auto [serial, number] = checker_.published(address);
  if (number != operation_.number) return streams.acquire(number);
  Warp& own = warps_[thread / kLanes];
  own.acquired = std::max(own.acquired, serial);
  has_acquired_ = is_intricate_ = true;
}

}  // namespace anywarp::check
