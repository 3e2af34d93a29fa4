#pragma once

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "contract/cpu_abi.h"
#include "runtime/device/cpu/carriers.h"
#include "runtime/device/cpu/mapping.h"

namespace anywarp::runtime::cpu {

// Runs one block at a time in thread mode, with a fiber for each thread that has to wait. Threads run in the
// order in which they became ready, so every run of a block is the same. One worker owns each FiberBlock.
//
// It uses Boost.Context's bare contexts, because a failed kernel's fibers are dropped without unwinding.
class FiberBlock {
 public:
  // Hears of each meeting before its threads go on.
  class Observer {
   public:
    virtual ~Observer() = default;
    virtual void on_barrier() {}
    virtual void on_arrival(uint32_t /*warp*/, uint32_t /*barrier*/) {}
    // With two sets of warps.
    virtual void on_named_barrier(uint32_t /*barrier*/, uint32_t /*arrived*/, uint32_t /*waiting*/) {}
    virtual void on_exchange(uint32_t /*warp*/, uint32_t /*lanes*/, bool /*is_whole_warp*/) {}
    virtual void on_exit(uint32_t /*thread*/, bool /*is_last_of_warp*/) {}
  };

  struct Options {
    Observer* observer = nullptr;
    std::optional<uint64_t> seed;  // shuffles the warps at the start and at each barrier
    bool uses_carriers = false;
  };

  // Call before the first block of each launch. Throws when the stacks cannot be mapped.
  void prepare(uint32_t threads, size_t stack_bytes, const Options& options);
  // Returns false when the threads that are left all wait for each other.
  bool run(cpu_abi::ThreadEntry entry, cpu_abi::BlockContext& block);

  std::string describe_deadlock() const;
  uint32_t running_thread() const { return running_; }
  bool is_stack_address(uintptr_t address) const { return stacks_.covers(address); }
  const Mapping& stacks() const { return stacks_; }
  // Its frames are far above.
  uintptr_t bottom_of_running_stack() const { return reinterpret_cast<uintptr_t>(threads_[running_].stack); }

  // The services of cpu_abi::Services, for the running thread.
  uint32_t barrier(uint32_t predicate);
  uint32_t named_barrier(bool waits, uint32_t barrier, uint32_t threads, uint32_t predicate);
  const cpu_abi::WarpValues* exchange(uint32_t members, uint32_t value);
  uint32_t active_mask(uint32_t site);
  void yield();

 private:
  using Fiber = boost::context::detail::fcontext_t;
  static constexpr uint32_t kLanes = cpu_abi::kWarpLanes;
  static constexpr uint32_t kMaxThreads = cpu_abi::kMaxBlockThreads;

  struct Thread {
    Fiber fiber = nullptr;  // null before it starts
    std::byte* stack = nullptr;
    uint32_t key = 0;    // the members of its exchange, the site of its active_mask, or its barrier
    uint32_t value = 0;  // what it gives to the exchange, or gets from the other two
    const cpu_abi::WarpValues* exchanged = nullptr;
  };

  // Sets of lanes.
  struct Warp {
    uint32_t alive = 0;
    uint32_t at_barrier = 0;
    uint32_t at_exchange = 0;
    uint32_t at_site = 0;
    uint32_t yields = 0;     // since a lane came to a site
    uint32_t gathering = 0;  // those at a named barrier, until the rest of the warp has come too
    uint32_t leaving = 0;    // those of them that will not wait for other warps
  };

  struct NamedBarrier {
    uint32_t threads = 0;
    uint32_t arrivals = 0;
    uint32_t votes = 0;
    // Sets of warps.
    uint32_t arrived = 0;
    uint32_t waiting = 0;
  };

  [[noreturn]] static void fiber_main(boost::context::detail::transfer_t from);
  Fiber start_fiber();
  void switch_to_next(Fiber& own);
  void resume_on_carrier();
  void run_threads_on(std::byte* stack);
  void order_warps();
  void suspend();
  void exit_thread();

  void make_ready(uint32_t thread) { ready_[ready_end_++ % kMaxThreads] = static_cast<uint16_t>(thread); }
  void make_lanes_ready(uint32_t warp, uint32_t lanes);
  uint32_t lanes_with_key(uint32_t warp, uint32_t lanes, uint32_t key) const;
  void release_barrier_if_complete();
  void arrive_if_gathered(uint32_t warp);
  void release_named_if_complete(NamedBarrier& barrier);
  std::string describe_named_barriers() const;
  void release_exchange_if_complete(uint32_t warp, uint32_t members);
  void release_site_if_stalled(uint32_t warp);
  void release_lowest_site(uint32_t warp);

  Mapping stacks_;
  size_t stack_bytes_ = 0;
  uint32_t stack_count_ = 0;
  uint32_t guarded_stacks_ = 0;
  uint32_t used_stacks_ = 0;
  std::byte* new_stack_ = nullptr;

  Options options_;
  std::minstd_rand random_;
  std::vector<uint32_t> warp_order_;
  Carriers carriers_;

  cpu_abi::ThreadEntry entry_ = nullptr;
  cpu_abi::BlockContext* block_ = nullptr;
  Fiber scheduler_ = nullptr;
  Fiber* previous_ = nullptr;  // where the fiber that has just switched away is kept
  uint32_t running_ = 0;
  uint32_t alive_ = 0;
  uint32_t patience_ = 0;  // the yields of a warp after which its lanes at a site go on
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  // By the highest lane that took part. It resumes last, so the others are done with the values by then.
  std::vector<cpu_abi::WarpValues> exchanged_;

  std::array<uint16_t, kMaxThreads> ready_ = {};
  uint32_t ready_begin_ = 0;
  uint32_t ready_end_ = 0;

  uint32_t barrier_arrivals_ = 0;
  uint32_t barrier_votes_ = 0;
  uint32_t barrier_result_ = 0;

  bool uses_named_barriers_ = false;
  std::array<NamedBarrier, cpu_abi::kNamedBarriers> named_barriers_ = {};
};

}  // namespace anywarp::runtime::cpu
