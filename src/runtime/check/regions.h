#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "runtime/check/host_stack.h"
#include "runtime/check/shadow.h"
#include "runtime/device/device.h"

namespace anywarp::check {

using runtime::Address;

// What a finding says of a range of memory.
struct RegionFacts {
  Address start = 0;
  size_t bytes = 0;
  const char* what = "an allocation";
  bool must_be_freed = false;
  bool is_poisoned = false;
  HostStack allocated = {};
  HostStack freed = {};
  std::string kernel = {};  // for the result of a kernel's malloc

  bool holds(Address address, size_t count = 1) const {
    return address - start < bytes && count <= bytes - (address - start);
  }
  // As in "at offset 8 of an allocation of 4 bytes".
  std::string locate(Address address) const;
  void add_history(std::vector<Note>& notes) const;
};

// Memory that kernels may use.
class Region : public RegionFacts {
 public:
  explicit Region(RegionFacts facts) : RegionFacts(std::move(facts)) {}

  // Its cells are the aligned words that it touches.
  const Shadow& shadow();
  size_t cell_of(Address address) const { return address / 4 - start / 4; }
  void clear_shadow();
  // Whether nothing has written the word at that address. It must be accessible.
  bool is_untouched(Address word);

 private:
  std::mutex mutex_;
  std::unique_ptr<Shadow> shadow_;
  std::atomic<Shadow*> ready_ = nullptr;
};

// The live regions, and the latest to have been freed. Thread-safe.
class Regions {
 public:
  void add(RegionFacts facts);
  // Takes out those that start in the range. They are remembered if `is_freed`.
  void remove(Address start, size_t bytes, bool is_freed = true);
  // Returns false if none starts at the address.
  bool edit(Address start, const std::function<void(RegionFacts&)>& change);

  std::shared_ptr<Region> find(Address address) const;
  std::optional<RegionFacts> find_freed(Address address) const;
  // The live one that is closest, within that distance.
  std::optional<RegionFacts> find_near(Address address, uint64_t distance) const;
  std::vector<std::shared_ptr<Region>> all() const;
  // Changes whenever one is taken out.
  uint64_t removals() const { return removals_.load(std::memory_order_relaxed); }

 private:
  mutable std::shared_mutex mutex_;
  std::map<Address, std::shared_ptr<Region>, std::greater<>> live_;
  std::map<Address, RegionFacts, std::greater<>> freed_;
  std::deque<Address> freed_order_;
  std::atomic<uint64_t> removals_ = 0;
};

}  // namespace anywarp::check
