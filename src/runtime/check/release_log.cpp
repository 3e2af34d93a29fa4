#include "runtime/check/release_log.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace anywarp::check {
namespace {

constexpr size_t kMostEntries = 160;

}  // namespace

void ReleaseLog::add(uint64_t block, const Fence& fence, std::span<const Past> pasts) {
  const std::lock_guard lock(mutex_);
  std::vector<Entry>& entries = blocks_[block];
  for (const Past& past : pasts) {
    const auto last = std::find_if(entries.rbegin(), entries.rend(),
                                   [&](const Entry& entry) { return entry.past.warp == past.warp; });
    if (last != entries.rend() && last->past.time >= past.time) continue;
    // Nobody can have seen the earlier fence without this one.
    if (last != entries.rend() && last->publications == fence.publications &&
        (last->for_device == kNever) == fence.is_for_block) {
      last->past = past;
    } else {
      entries.push_back({past, fence.publications, fence.serial, kNever});
    }
  }
  for (Entry& entry : entries) {
    if (fence.is_for_block || entry.for_device != kNever) continue;
    const auto covers = [&](const Past& past) {
      return past.warp == entry.past.warp && past.time >= entry.past.time;
    };
    if (entry.for_block <= fence.acquired || entry.for_block == fence.serial ||
        std::ranges::any_of(pasts, covers))
      entry.for_device = fence.serial;
  }
  if (entries.size() > kMostEntries) merge_oldest(entries);
}

// Leaves each warp one entry in the older half.
void ReleaseLog::merge_oldest(std::vector<Entry>& entries) {
  std::vector<Entry> merged;
  for (const Entry& entry : std::span(entries).first(kMostEntries / 2)) {
    const auto earlier =
        std::ranges::find(merged, entry.past.warp, [](const Entry& one) { return one.past.warp; });
    if (earlier == merged.end()) {
      merged.push_back(entry);
    } else {
      *earlier = {entry.past, entry.publications, earlier->for_block,
                  std::min(earlier->for_device, entry.for_device)};
    }
  }
  merged.insert(merged.end(), entries.begin() + kMostEntries / 2, entries.end());
  entries = std::move(merged);
}

uint64_t ReleaseLog::first_release(uint64_t block, uint32_t warp, uint32_t time, bool is_same_block) const {
  const std::lock_guard lock(mutex_);
  const auto found = blocks_.find(block);
  uint64_t first = kNever;
  if (found == blocks_.end()) return first;
  for (const Entry& entry : found->second) {
    if ((entry.past.warp == warp || entry.past.warp == kAllWarps) && time < entry.past.time)
      first = std::min(first, is_same_block ? entry.for_block : entry.for_device);
  }
  return first;
}

}  // namespace anywarp::check
