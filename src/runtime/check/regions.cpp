#include "runtime/check/regions.h"

#include <algorithm>

namespace anywarp::check {
namespace {

constexpr size_t kMostFreed = 1 << 16;

bool holds_poison(Address word) {
  return __atomic_load_n(reinterpret_cast<const uint32_t*>(word), __ATOMIC_RELAXED) == kPoison;
}

}  // namespace

std::string RegionFacts::locate(Address address) const {
  return fmt::format("at offset {} of {} of {} bytes", static_cast<int64_t>(address - start), what, bytes);
}

void RegionFacts::add_history(std::vector<Note>& notes) const {
  if (!allocated.empty()) notes.push_back(allocated.note("it was allocated here"));
  if (!kernel.empty()) notes.push_back({"it was allocated by malloc in " + kernel});
  if (!freed.empty()) notes.push_back(freed.note("it was freed here"));
}

const Shadow& Region::shadow() {
  if (const Shadow* known = ready_.load(std::memory_order_acquire)) return *known;
  const std::lock_guard lock(mutex_);
  if (!shadow_) shadow_ = std::make_unique<Shadow>(cell_of(start + bytes) + 1);
  ready_ = shadow_.get();
  return *shadow_;
}

void Region::clear_shadow() {
  if (const Shadow* known = ready_) known->clear();
}

// A word of random data can equal the poison, so its neighbour must not have been written unseen either.
bool Region::is_untouched(Address word) {
  const auto has_record = [&](Address address) {
    return shadow().write(cell_of(address)).load(std::memory_order_relaxed) != 0;
  };
  if (!is_poisoned || !holds_poison(word) || has_record(word)) return false;
  const Address neighbour = word ^ 4;
  return !holds(neighbour) || holds_poison(neighbour) || has_record(neighbour);
}

void Regions::add(RegionFacts facts) {
  const std::lock_guard lock(mutex_);
  const Address start = facts.start;
  live_[start] = std::make_shared<Region>(std::move(facts));
}

void Regions::remove(Address start, size_t bytes, bool is_freed) {
  const std::lock_guard lock(mutex_);
  ++removals_;
  for (auto entry = live_.lower_bound(start + std::max<size_t>(bytes, 1) - 1);
       entry != live_.end() && entry->first >= start;) {
    if (is_freed && freed_.insert_or_assign(entry->first, *entry->second).second)
      freed_order_.push_back(entry->first);
    entry = live_.erase(entry);
  }
  for (; freed_order_.size() > kMostFreed; freed_order_.pop_front()) freed_.erase(freed_order_.front());
}

bool Regions::edit(Address start, const std::function<void(RegionFacts&)>& change) {
  const std::lock_guard lock(mutex_);
  const auto found = live_.find(start);
  if (found != live_.end()) change(*found->second);
  return found != live_.end();
}

std::shared_ptr<Region> Regions::find(Address address) const {
  const std::shared_lock lock(mutex_);
  const auto below = live_.lower_bound(address);
  return below != live_.end() && below->second->holds(address) ? below->second : nullptr;
}

std::optional<RegionFacts> Regions::find_freed(Address address) const {
  const std::shared_lock lock(mutex_);
  const auto below = freed_.lower_bound(address);
  return below != freed_.end() && below->second.holds(address) ? std::optional(below->second) : std::nullopt;
}

std::optional<RegionFacts> Regions::find_near(Address address, uint64_t distance) const {
  const std::shared_lock lock(mutex_);
  const auto below = live_.lower_bound(address);
  const Region* nearest = nullptr;
  if (below != live_.end()) {
    const uint64_t past = std::max(address - below->first, below->second->bytes) - below->second->bytes;
    if (past <= distance) std::tie(nearest, distance) = std::pair(below->second.get(), past);
  }
  if (below != live_.begin() && std::prev(below)->first - address < distance)
    nearest = std::prev(below)->second.get();
  return nearest != nullptr ? std::optional<RegionFacts>(*nearest) : std::nullopt;
}

std::vector<std::shared_ptr<Region>> Regions::all() const {
  const std::shared_lock lock(mutex_);
  std::vector<std::shared_ptr<Region>> list;
  list.reserve(live_.size());
  for (const auto& [start, region] : live_) list.push_back(region);
  std::ranges::reverse(list);
  return list;
}

}  // namespace anywarp::check
