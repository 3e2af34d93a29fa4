#pragma once

#include <deque>
#include <unordered_map>

#include "runtime/check/regions.h"
#include "runtime/device/cpu/mapping.h"
#include "runtime/device/kernel_heap.h"

namespace anywarp::check {

// The results of malloc in kernels. Each has a margin, and is not reused soon. The context's own heap still
// decides whether there is room. Thread-safe.
class KernelBlocks {
 public:
  explicit KernelBlocks(Regions& regions) : regions_(regions) {}

  Address allocate(runtime::KernelHeap& heap, RegionFacts facts);
  // Returns false if the address is not that of a live block.
  bool release(runtime::KernelHeap& heap, Address address);
  bool holds(Address address) const;

 private:
  struct Block {
    Address token;  // in the context's heap
    size_t bytes;
  };

  Address take(size_t bytes);

  Regions& regions_;
  mutable std::mutex mutex_;
  std::vector<runtime::cpu::Mapping> slabs_;
  size_t used_ = 0;  // of the last slab
  std::unordered_map<Address, Block> live_;
  std::unordered_map<size_t, std::deque<Address>> freed_;  // by size, oldest first
};

}  // namespace anywarp::check
