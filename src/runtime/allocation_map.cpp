#include "runtime/allocation_map.h"

#include "contract/image_descriptor.h"
#include "runtime/check/checker.h"

namespace anywarp::runtime {

bool AllocationMap::insert(Allocation allocation, Storage storage) {
  const std::lock_guard lock(mutex_);
  const auto below = entries_.lower_bound(allocation.start + allocation.bytes - 1);
  if (below != entries_.end() && below->first + below->second.allocation.bytes > allocation.start)
    return false;
  allocation.id = ++last_id_;
  if (check::Checker* checker = check::Checker::active()) checker->note_allocation(allocation);
  entries_.emplace(allocation.start, Entry{allocation, std::move(storage)});
  return true;
}

std::optional<Allocation> AllocationMap::find(Address address) const {
  const std::lock_guard lock(mutex_);
  const auto below = entries_.lower_bound(address);
  if (below == entries_.end() || !below->second.allocation.holds(address, 1)) return std::nullopt;
  return below->second.allocation;
}

void AllocationMap::set_flags(Address start, unsigned flags) {
  const std::lock_guard lock(mutex_);
  entries_.at(start).allocation.flags = flags;
}

AllocationMap::Storage AllocationMap::erase(Address start) {
  const std::lock_guard lock(mutex_);
  auto node = entries_.extract(start);
  check::Checker* checker = check::Checker::active();
  if (node && checker != nullptr) checker->note_free(node.mapped().allocation);
  return node ? std::move(node.mapped().storage) : nullptr;
}

void AllocationMap::erase_all_of(CUcontext context) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) {
    const Allocation& allocation = entry.second.allocation;
    if (allocation.context != context) return false;
    if (check::Checker* checker = check::Checker::active()) {
      checker->note_leak(allocation.start);
      checker->note_free(allocation);
    }
    return true;
  });
}

std::string AllocationMap::describe_surroundings(Address address) const {
  constexpr uint64_t kNear = 16 << 20;
  if (address == image::kOutsideSurfaceAddress) return "which stands for coordinates outside a surface";
  if (address < kNear) return "near a null pointer";
  const std::lock_guard lock(mutex_);
  const auto below = entries_.lower_bound(address);
  if (below != entries_.end()) {
    const Allocation& allocation = below->second.allocation;
    const uint64_t offset = address - allocation.start;
    if (offset < allocation.bytes + kNear) {
      return fmt::format("at offset {} from an allocation of {} bytes", offset, allocation.bytes);
    }
  }
  return "outside every live allocation";
}

}  // namespace anywarp::runtime
