#include "runtime/device/cpu/fiber_block.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "runtime/device/cpu/lanes.h"

namespace anywarp::runtime::cpu {
namespace {

using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;

// A lane may spin until one that waits at active_mask has gone on.
constexpr uint32_t kYieldsBeforeGivingWay = 4096;
// Once that has happened, the block is known to spin.
constexpr uint32_t kYieldsBeforeGivingWayAgain = 64;

// Each guard page splits a mapping, and a process may have only about 65,000 of those.
std::atomic<int> guards_left = 20'000;

#if defined(__x86_64__) && !defined(__CET__)
// Boost's function is entered by a call and left by a jump, after which the processor guesses every return
// wrong. This enters it by a jump too.
[[gnu::naked]] boost::context::detail::transfer_t jump(boost::context::detail::fcontext_t /*to*/,
                                                       void* /*data*/) {
  asm("lea 1f(%rip), %rax; push %rax; push %rax; jmp jump_fcontext@PLT; 1: pop %rcx; ret");
}
#else
constexpr auto jump = jump_fcontext;
#endif

}  // namespace

void FiberBlock::prepare(uint32_t threads, size_t stack_bytes, const Options& options) {
  carriers_.cancel();
  options_ = options;
  stack_bytes = round_up(stack_bytes, kGuardBytes);
  if (threads > stack_count_ || stack_bytes > stack_bytes_) {
    const uint32_t count = std::max(threads, stack_count_);
    stacks_ = Mapping(count * (stack_bytes + kGuardBytes));
    madvise(stacks_.data(), stacks_.size(), MADV_NOHUGEPAGE);
    stack_bytes_ = stack_bytes;
    stack_count_ = count;
    guards_left += static_cast<int>(std::exchange(guarded_stacks_, 0));
  }
  threads_.resize(threads);
  exchanged_.resize(threads);
  warps_.resize((threads + kLanes - 1) / kLanes);
  warp_order_.resize(warps_.size());
  std::iota(warp_order_.begin(), warp_order_.end(), 0);
}

// The lanes of a warp always keep their order.
void FiberBlock::order_warps() {
  if (!options_.seed) return;
  std::iota(warp_order_.begin(), warp_order_.end(), 0);
  for (size_t count = warp_order_.size(); count > 1; --count)
    std::swap(warp_order_[count - 1], warp_order_[random_() % count]);
}

bool FiberBlock::run(cpu_abi::ThreadEntry entry, cpu_abi::BlockContext& block) {
  entry_ = entry;
  block_ = &block;
  patience_ = kYieldsBeforeGivingWay;
  alive_ = static_cast<uint32_t>(threads_.size());
  used_stacks_ = ready_begin_ = ready_end_ = barrier_arrivals_ = barrier_votes_ = 0;
  std::ranges::fill(warps_, Warp{});
  if (std::exchange(uses_named_barriers_, false)) named_barriers_ = {};
  for (uint32_t thread = 0; thread < alive_; ++thread) {
    threads_[thread].fiber = nullptr;
    warps_[thread / kLanes].alive |= 1U << thread % kLanes;
  }
  if (options_.seed) {
    std::seed_seq seeds = {static_cast<uint32_t>(*options_.seed), static_cast<uint32_t>(*options_.seed >> 32),
                           block.block_id[0], block.block_id[1], block.block_id[2]};
    random_.seed(seeds);
  }
  order_warps();
  for (const uint32_t warp : warp_order_) make_lanes_ready(warp, warps_[warp].alive);
  if (!options_.uses_carriers) switch_to_next(scheduler_);
  while (ready_begin_ != ready_end_) {
    running_ = ready_[ready_begin_++ % kMaxThreads];
    resume_on_carrier();
  }
  return alive_ == 0;
}

// With no thread ready, that is the worker itself.
void FiberBlock::switch_to_next(Fiber& own) {
  Fiber next = scheduler_;
  if (ready_begin_ != ready_end_) {
    running_ = ready_[ready_begin_++ % kMaxThreads];
    if (&threads_[running_].fiber == &own) return;
    next = threads_[running_].fiber != nullptr ? threads_[running_].fiber : start_fiber();
  }
  previous_ = &own;
  const Fiber left = jump(next, this).fctx;
  *previous_ = left;
}

void FiberBlock::resume_on_carrier() {
  Fiber& fiber = threads_[running_].fiber;
  if (fiber != nullptr) return carriers_.resume(running_);
  fiber = start_fiber();
  const uint32_t* size = block_->block_size;
  carriers_.start(running_,
                  fmt::format("cuda({},{},{})", running_ % size[0], running_ / size[0] % size[1],
                              running_ / size[0] / size[1]),
                  [this, fiber] { jump_fcontext(fiber, this); });
}

FiberBlock::Fiber FiberBlock::start_fiber() {
  const uint32_t index = used_stacks_++;
  std::byte* guard = stacks_.data() + index * (stack_bytes_ + kGuardBytes);
  if (index == guarded_stacks_ && guards_left > 0 && mprotect(guard, kGuardBytes, PROT_NONE) == 0) {
    --guards_left;
    ++guarded_stacks_;
  }
  new_stack_ = guard + kGuardBytes;
  // Equally aligned stacks would all use the same few cache sets.
  const size_t bytes = stack_bytes_ - index % 127 * 320;
  return make_fcontext(new_stack_ + bytes, bytes, fiber_main);
}

void FiberBlock::fiber_main(boost::context::detail::transfer_t from) {
  auto& self = *static_cast<FiberBlock*>(from.data);
  if (!self.options_.uses_carriers) *self.previous_ = from.fctx;
  self.run_threads_on(self.new_stack_);
  if (self.options_.uses_carriers) jump_fcontext(from.fctx, nullptr);
  self.suspend();
  std::abort();  // an exited thread is never made ready
}

// A thread that exits hands its stack to the next one, if that has not started.
void FiberBlock::run_threads_on(std::byte* stack) {
  for (;;) {
    cpu_abi::ThreadContext context = {block_, stack, static_cast<uint32_t>(stack_bytes_), running_};
    threads_[running_].stack = stack;
    entry_(&context);
    exit_thread();
    if (options_.uses_carriers || ready_begin_ == ready_end_ ||
        threads_[ready_[ready_begin_ % kMaxThreads]].fiber != nullptr)
      return;
    running_ = ready_[ready_begin_++ % kMaxThreads];
  }
}

void FiberBlock::suspend() {
  if (options_.uses_carriers) return carriers_.suspend(running_);
  switch_to_next(threads_[running_].fiber);
}

void FiberBlock::exit_thread() {
  const uint32_t warp = running_ / kLanes;
  warps_[warp].alive &= ~(1U << running_ % kLanes);
  --alive_;
  if (options_.observer != nullptr) options_.observer->on_exit(running_, warps_[warp].alive == 0);
  for_each_lane(warps_[warp].at_exchange, [&](uint32_t lane) {
    release_exchange_if_complete(warp, threads_[warp * kLanes + lane].key);
  });
  if (uses_named_barriers_) {
    arrive_if_gathered(warp);
    for (NamedBarrier& barrier : named_barriers_) release_named_if_complete(barrier);
  } else {
    release_barrier_if_complete();
  }
  release_site_if_stalled(warp);
}

uint32_t FiberBlock::barrier(uint32_t predicate) {
  warps_[running_ / kLanes].at_barrier |= 1U << running_ % kLanes;
  ++barrier_arrivals_;
  barrier_votes_ += predicate != 0 ? 1 : 0;
  release_barrier_if_complete();
  release_site_if_stalled(running_ / kLanes);
  suspend();
  return barrier_result_;
}

uint32_t FiberBlock::named_barrier(bool waits, uint32_t barrier, uint32_t threads, uint32_t predicate) {
  uses_named_barriers_ = true;
  Thread& thread = threads_[running_];
  Warp& warp = warps_[running_ / kLanes];
  const uint32_t lane = 1U << running_ % kLanes;
  thread.key = barrier;
  thread.value = predicate;
  warp.at_barrier |= lane;
  warp.gathering |= lane;
  warp.leaving |= waits ? 0 : lane;
  named_barriers_[barrier].threads = threads;
  arrive_if_gathered(running_ / kLanes);
  release_site_if_stalled(running_ / kLanes);
  suspend();
  return thread.value;
}

const cpu_abi::WarpValues* FiberBlock::exchange(uint32_t members, uint32_t value) {
  Thread& thread = threads_[running_];
  thread.key = members;
  thread.value = value;
  warps_[running_ / kLanes].at_exchange |= 1U << running_ % kLanes;
  release_exchange_if_complete(running_ / kLanes, members);
  release_site_if_stalled(running_ / kLanes);
  suspend();
  return thread.exchanged;
}

uint32_t FiberBlock::active_mask(uint32_t site) {
  Thread& thread = threads_[running_];
  thread.key = site;
  warps_[running_ / kLanes].at_site |= 1U << running_ % kLanes;
  release_site_if_stalled(running_ / kLanes);
  suspend();
  return thread.value;
}

void FiberBlock::yield() {
  Warp& warp = warps_[running_ / kLanes];
  if (warp.at_site != 0 && ++warp.yields >= patience_) {
    patience_ = kYieldsBeforeGivingWayAgain;
    release_lowest_site(running_ / kLanes);
  }
  if (ready_begin_ == ready_end_) return;
  make_ready(running_);
  suspend();
}

void FiberBlock::make_lanes_ready(uint32_t warp, uint32_t lanes) {
  for_each_lane(lanes, [&](uint32_t lane) { make_ready(warp * kLanes + lane); });
}

uint32_t FiberBlock::lanes_with_key(uint32_t warp, uint32_t lanes, uint32_t key) const {
  uint32_t matching = 0;
  for_each_lane(
      lanes, [&](uint32_t lane) { matching |= threads_[warp * kLanes + lane].key == key ? 1U << lane : 0; });
  return matching;
}

void FiberBlock::release_barrier_if_complete() {
  if (barrier_arrivals_ != alive_) return;
  if (options_.observer != nullptr && alive_ != 0) options_.observer->on_barrier();
  barrier_arrivals_ = 0;
  barrier_result_ = std::exchange(barrier_votes_, 0);
  order_warps();
  for (const uint32_t warp : warp_order_) make_lanes_ready(warp, std::exchange(warps_[warp].at_barrier, 0));
}

void FiberBlock::arrive_if_gathered(uint32_t warp) {
  Warp& lanes = warps_[warp];
  if (lanes.gathering == 0 || lanes.gathering != lanes.alive) return;
  const uint32_t number = threads_[warp * kLanes + std::countr_zero(lanes.gathering)].key;
  if (lanes_with_key(warp, lanes.gathering, number) != lanes.gathering) return;
  if (options_.observer != nullptr) options_.observer->on_arrival(warp, number);
  NamedBarrier& barrier = named_barriers_[number];
  for_each_lane(std::exchange(lanes.gathering, 0),
                [&](uint32_t lane) { barrier.votes += threads_[warp * kLanes + lane].value; });
  barrier.arrivals += kLanes;
  barrier.arrived |= 1U << warp;
  lanes.at_barrier &= ~lanes.leaving;
  make_lanes_ready(warp, std::exchange(lanes.leaving, 0));
  if (lanes.at_barrier != 0) barrier.waiting |= 1U << warp;
  release_named_if_complete(barrier);
}

// Warps that have exited count only at a barrier for the whole block.
void FiberBlock::release_named_if_complete(NamedBarrier& barrier) {
  if (barrier.arrivals == 0) return;
  if (barrier.threads == 0 || barrier.threads == warps_.size() * kLanes) {
    for (uint32_t warp = 0; warp < warps_.size(); ++warp) {
      if (warps_[warp].alive != 0 && (barrier.arrived >> warp & 1) == 0) return;
    }
  } else if (barrier.arrivals < barrier.threads) {
    return;
  }
  if (options_.observer != nullptr)
    options_.observer->on_named_barrier(&barrier - named_barriers_.data(), barrier.arrived, barrier.waiting);
  for_each_lane(barrier.waiting, [&](uint32_t warp) {
    const uint32_t lanes = std::exchange(warps_[warp].at_barrier, 0);
    for_each_lane(lanes, [&](uint32_t lane) { threads_[warp * kLanes + lane].value = barrier.votes; });
    make_lanes_ready(warp, lanes);
  });
  barrier = {.threads = barrier.threads};
}

void FiberBlock::release_exchange_if_complete(uint32_t warp, uint32_t members) {
  const uint32_t needed = members & warps_[warp].alive;
  if ((needed & ~warps_[warp].at_exchange) != 0) return;
  const uint32_t group = lanes_with_key(warp, warps_[warp].at_exchange, members);
  if (group == 0 || (needed & ~group) != 0) return;

  cpu_abi::WarpValues& result = exchanged_[warp * kLanes + std::bit_width(group) - 1];
  result = {.participants = group, .nonzero = 0, .values = {}};
  for_each_lane(group, [&](uint32_t lane) {
    Thread& thread = threads_[warp * kLanes + lane];
    result.values[lane] = thread.value;
    result.nonzero |= thread.value != 0 ? 1U << lane : 0;
    thread.exchanged = &result;
  });
  if (options_.observer != nullptr) options_.observer->on_exchange(warp, group, group == warps_[warp].alive);
  warps_[warp].at_exchange &= ~group;
  make_lanes_ready(warp, group);
}

void FiberBlock::release_site_if_stalled(uint32_t warp) {
  const Warp& lanes = warps_[warp];
  if (lanes.at_site != 0 && (lanes.at_site | lanes.at_barrier | lanes.at_exchange) == lanes.alive) {
    release_lowest_site(warp);
  }
}

void FiberBlock::release_lowest_site(uint32_t warp) {
  uint32_t lowest = UINT32_MAX;
  for_each_lane(warps_[warp].at_site,
                [&](uint32_t lane) { lowest = std::min(lowest, threads_[warp * kLanes + lane].key); });
  const uint32_t group = lanes_with_key(warp, warps_[warp].at_site, lowest);
  for_each_lane(group, [&](uint32_t lane) { threads_[warp * kLanes + lane].value = group; });
  warps_[warp].at_site &= ~group;
  warps_[warp].yields = 0;
  make_lanes_ready(warp, group);
}

std::string FiberBlock::describe_named_barriers() const {
  const auto split = std::ranges::find_if(warps_, [](const Warp& warp) { return warp.gathering != 0; });
  if (split != warps_.end())
    return fmt::format("the lanes of warp {} wait at different barriers", split - warps_.begin());
  const auto* stuck =
      std::ranges::find_if(named_barriers_, [](const NamedBarrier& one) { return one.waiting != 0; });
  return fmt::format("barrier {} waits for {} threads, and only {} have come",
                     stuck - named_barriers_.begin(), stuck->threads != 0 ? stuck->threads : threads_.size(),
                     stuck->arrivals);
}

std::string FiberBlock::describe_deadlock() const {
  const auto stuck = std::ranges::find_if(warps_, [](const Warp& warp) { return warp.at_exchange != 0; });
  if (stuck == warps_.end()) return describe_named_barriers();
  const auto warp = static_cast<uint32_t>(stuck - warps_.begin());
  const uint32_t members = threads_[warp * kLanes + std::countr_zero(stuck->at_exchange)].key;
  const uint32_t waiting = lanes_with_key(warp, stuck->at_exchange, members);
  const uint32_t missing = members & stuck->alive & ~waiting;
  return fmt::format(
      "in warp {}, lanes {:#010x} wait in a warp operation with mask {:#010x}, but lanes {:#010x} wait {}",
      warp, waiting, members, missing,
      (missing & stuck->at_barrier) != 0 ? "at a barrier" : "in one with another mask");
}

}  // namespace anywarp::runtime::cpu
