#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "runtime/device/cpu/threading.h"

namespace anywarp::runtime::cpu {

class WorkerPool;

struct Seat {
  WorkerPool& pool;
  uint32_t index;
  uint32_t count;  // of the pool's workers
};

// Work made of numbered items, which the workers of a pool share. Items start in ascending order, because
// a block may wait for an earlier one.
class Job {
 public:
  explicit Job(uint64_t items, int priority = 0) : priority(priority), items_(items) {}
  virtual ~Job() = default;

  // Called by each worker that joins. When it returns, no item may be left unclaimed.
  virtual void work(const Seat& seat) = 0;

  uint64_t unclaimed() const { return items_ - std::min(next_.load(std::memory_order_relaxed), items_); }

  const int priority;  // lower is more urgent

 protected:
  // Claims chunks of items and calls run(first, count) on each. Chunks grow until they hide the cost of
  // claiming, and shrink towards the end so that the workers finish together. Until then, a chunk
  // has at least `preferred` items.
  template <typename Run>
  void for_each_chunk(const Seat& seat, Run run, uint64_t preferred = 1) {
    constexpr uint64_t kChunkNanoseconds = 100'000;
    const uint64_t start = now_nanoseconds();
    uint64_t before = start;
    const auto within_share = [&](uint64_t count) {
      const uint64_t share =
          single_items_.load(std::memory_order_relaxed) ? 1 : unclaimed() / (2 * seat.count);
      return std::max<uint64_t>(std::min(std::max(count, preferred), share), 1);
    };
    for (uint64_t count = within_share(1);;) {
      const uint64_t first = next_.fetch_add(count, std::memory_order_relaxed);
      if (first >= items_) return;
      run(first, std::min(count, items_ - first));
      if (first + count >= items_) return;

      const uint64_t after = now_nanoseconds();
      if (after - start > kChunkNanoseconds / 2) hurry(seat);
      count = within_share(std::min(8 * count, count * kChunkNanoseconds / (after - before + 1)));
      before = after;
    }
  }

  // Asks for every idle worker, even the one that shares the program's core.
  void hurry(const Seat& seat);
  // For items that wait on their neighbours: a chunk would have to wait for the whole chunk before it.
  void claim_items_singly() { single_items_.store(true, std::memory_order_relaxed); }
  void drop_unclaimed() { next_.store(items_, std::memory_order_relaxed); }

 private:
  const uint64_t items_;
  std::atomic<bool> single_items_ = false;
  std::atomic<bool> hurried_ = false;
  alignas(64) std::atomic<uint64_t> next_ = 0;
};

}  // namespace anywarp::runtime::cpu
