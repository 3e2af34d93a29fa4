#include "runtime/check/kernel_blocks.h"

#include <algorithm>
#include <bit>

namespace anywarp::check {
namespace {

constexpr size_t kMargin = 128;
constexpr size_t kSlabBytes = 16 << 20;
// Of each size.
constexpr size_t kRestingBytes = 8 << 20;

size_t size_class(size_t bytes) { return std::bit_ceil(bytes + 2 * kMargin); }

}  // namespace

Address KernelBlocks::take(size_t bytes) {
  std::deque<Address>& freed = freed_[bytes];
  if (freed.size() > std::max<size_t>(kRestingBytes / bytes, 1)) {
    const Address oldest = freed.front();
    freed.pop_front();
    return oldest;
  }
  if (slabs_.empty() || slabs_.back().size() - used_ < bytes) {
    slabs_.emplace_back(std::max(bytes, kSlabBytes));
    used_ = 0;
  }
  used_ += bytes;
  return reinterpret_cast<Address>(slabs_.back().data()) + used_ - bytes + kMargin;
}

Address KernelBlocks::allocate(runtime::KernelHeap& heap, RegionFacts facts) {
  const Address token = heap.allocate(facts.bytes);
  if (token == 0) return 0;
  const std::lock_guard lock(mutex_);
  const Address start = facts.start = take(size_class(facts.bytes));
  live_[start] = {token, facts.bytes};
  std::fill_n(reinterpret_cast<uint32_t*>(start), facts.bytes / 4 + 1, kPoison);
  facts.must_be_freed = facts.is_poisoned = true;
  regions_.add(std::move(facts));
  return start;
}

bool KernelBlocks::release(runtime::KernelHeap& heap, Address address) {
  const std::lock_guard lock(mutex_);
  const auto block = live_.extract(address);
  if (!block) return heap.release(address);
  regions_.remove(address, 1);
  freed_[size_class(block.mapped().bytes)].push_back(address);
  return heap.release(block.mapped().token);
}

bool KernelBlocks::holds(Address address) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(slabs_, [&](const runtime::cpu::Mapping& slab) { return slab.covers(address); });
}

}  // namespace anywarp::check
