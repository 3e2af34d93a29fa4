#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

namespace anywarp::check {

// Which accesses each fence of a launch has released. Fences have serial numbers, in the order in which they
// ran, and a thread that acquires one is taken to acquire all before it. That can miss a race, but invents
// none. Thread-safe.
class ReleaseLog {
 public:
  static constexpr uint32_t kAllWarps = 32;
  static constexpr uint64_t kNever = UINT64_MAX;

  // A warp's accesses before a time.
  struct Past {
    uint32_t warp;
    uint32_t time;
  };

  struct Fence {
    uint64_t serial;
    bool is_for_block;
    uint64_t acquired;      // by its warp, which it passes on
    uint64_t publications;  // the block's atomic and volatile writes so far
  };

  void add(uint64_t block, const Fence& fence, std::span<const Past> pasts);
  // The serial number of the first fence that shows the access to a thread of that block, or of another.
  uint64_t first_release(uint64_t block, uint32_t warp, uint32_t time, bool is_same_block) const;

 private:
  struct Entry {
    Past past;
    uint64_t publications;
    uint64_t for_block;
    uint64_t for_device;
  };

  static void merge_oldest(std::vector<Entry>& entries);

  mutable std::mutex mutex_;
  std::unordered_map<uint64_t, std::vector<Entry>> blocks_;
};

}  // namespace anywarp::check
