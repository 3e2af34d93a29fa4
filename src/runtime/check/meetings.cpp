#include "runtime/check/meetings.h"

#include <algorithm>

#include "runtime/device/cpu/lanes.h"

namespace anywarp::check {
namespace {

using probes::kNoSite;
using runtime::cpu::for_each_lane;

constexpr uint32_t kLanes = cpu_abi::kWarpLanes;

}  // namespace

Meetings::Meetings(WorkerFindings& findings, uint64_t* words)
    : findings_(findings),
      sites_(findings.kernel.table.sites),
      words_(words),
      threads_(runtime::limits::volume(findings.operation.block)) {}

void Meetings::begin_block() { rejoined_.clear(); }

void Meetings::reach_collective(uint32_t thread, uint32_t site, uint32_t members, uint32_t source,
                                uint64_t tag) {
  threads_[thread] = {site, members, source, tag};
  if ((members >> thread % kLanes & 1) != 0) return;
  findings_.report(Kind::WarpMask, sites_[site], [&] {
    return std::vector<Note>{{fmt::format("{}, in lane {}, is not in its own mask {:#010x}",
                                          findings_.who(thread), thread % kLanes, members)}};
  });
}

void Meetings::rejoin(uint32_t thread, uint32_t site) {
  auto entry = std::ranges::find(rejoined_, site, [](const auto& one) { return one.first; });
  if (entry == rejoined_.end()) entry = rejoined_.insert(entry, {site, {}});
  entry->second[thread / kLanes] |= 1U << thread % kLanes;
}

uint32_t Meetings::bypassers(const probes::Site& site, uint32_t warp) const {
  const auto entry = std::ranges::find(rejoined_, site.partner, [](const auto& one) { return one.first; });
  return entry != rejoined_.end() ? entry->second[warp] : 0;
}

void Meetings::report_absence(Kind kind, uint32_t thread, uint32_t absent, const probes::Site& elsewhere,
                              const char* doing) {
  findings_.report(kind, site_of(thread), [&] {
    const std::string text =
        kind == Kind::WarpMask
            ? fmt::format("{} has the mask {:#010x}, but lane {} does not come", findings_.who(thread),
                          threads_[thread].members, absent % kLanes)
            : fmt::format("{} waits at a barrier that other threads of its block do not reach",
                          findings_.who(thread));
    return std::vector<Note>{
        {text}, findings_.kernel.note(elsewhere, fmt::format("{} {} instead", findings_.who(absent), doing))};
  });
}

void Meetings::release_barrier() {
  const auto index_of = [&](auto thread) {
    return thread != threads_.end() ? std::optional<uint32_t>(thread - threads_.begin()) : std::nullopt;
  };
  const auto is_aligned = [&](const Thread& thread) {
    return thread.site != kNoSite && sites_[thread.site].is_aligned;
  };
  const std::optional<uint32_t> first = index_of(std::ranges::find_if(threads_, is_aligned));
  const auto is_elsewhere = [&](const Thread& thread) {
    return thread.site != threads_[*first].site && is_aligned(thread);
  };
  const std::optional<uint32_t> stranger =
      first ? index_of(std::ranges::find_if(threads_, is_elsewhere)) : std::nullopt;
  if (stranger) report_absence(Kind::BarrierDivergence, *first, *stranger, site_of(*stranger), "waits here");
  for (uint32_t warp = 0; first && !stranger && !rejoined_.empty() && warp * kLanes < threads_.size();
       ++warp) {
    const uint32_t lanes = bypassers(site_of(*first), warp);
    if (lanes == 0) continue;
    report_absence(Kind::BarrierDivergence, *first, warp * kLanes + std::countr_zero(lanes),
                   sites_[site_of(*first).partner], "goes on to here");
    break;
  }
}

void Meetings::release_named_barrier(uint32_t warps) {
  for_each_lane(warps, [&](uint32_t warp) {
    for (size_t thread = warp * kLanes; thread < std::min<size_t>((warp + 1) * kLanes, threads_.size());
         ++thread)
      threads_[thread].site = kNoSite;
  });
}

void Meetings::release_lanes(uint32_t warp, uint32_t lanes) {
  const uint32_t first = warp * kLanes + std::countr_zero(lanes);
  if (const uint32_t absent = threads_[first].members & ~lanes & bypassers(site_of(first), warp))
    report_absence(Kind::WarpMask, first, warp * kLanes + std::countr_zero(absent),
                   sites_[site_of(first).partner], "goes on to here");
  for_each_lane(lanes, [&](uint32_t lane) {
    Thread& own = threads_[warp * kLanes + lane];
    const uint64_t place = findings_.kernel.places[std::exchange(own.site, kNoSite)];
    if (own.source == probes::kNoLane) return;
    const bool takes_part = (lanes >> own.source & 1) != 0;
    words_[warp * kLanes + lane] = takes_part
                                       ? threads_[warp * kLanes + own.source].tag
                                       : probes::kUndefinedTag | place << probes::kTagShift | own.source;
  });
}

// A lane that a mask names, and that waits for something else, makes it a fault of the mask.
void Meetings::report_deadlock(const std::string& description) {
  const auto waits = [&](uint32_t thread) {
    return thread < threads_.size() && threads_[thread].site != kNoSite;
  };
  for (uint32_t thread = 0; thread < threads_.size(); ++thread) {
    if (!waits(thread) || site_of(thread).kind != probes::SiteKind::Collective) continue;
    for (uint32_t lanes = threads_[thread].members; lanes != 0; lanes &= lanes - 1) {
      const uint32_t other = thread / kLanes * kLanes + std::countr_zero(lanes);
      if (!waits(other)) continue;
      const bool is_at_barrier = site_of(other).kind != probes::SiteKind::Collective;
      if (!is_at_barrier && threads_[other].members == threads_[thread].members) continue;
      return report_absence(
          Kind::WarpMask, thread, other, site_of(other),
          is_at_barrier ? "waits at this barrier, in a deadlock," : "has another mask here, in a deadlock,");
    }
  }
  const auto stuck =
      std::ranges::find_if(threads_, [](const Thread& thread) { return thread.site != kNoSite; });
  if (stuck == threads_.end()) return;
  findings_.report(Kind::Deadlock, sites_[stuck->site], [&] {
    std::vector<Note> notes = {
        {fmt::format("{} waits for ever: {}", findings_.who(stuck - threads_.begin()), description)}};
    const auto other = std::ranges::find_if(
        threads_, [&](const Thread& thread) { return thread.site != kNoSite && thread.site != stuck->site; });
    if (other != threads_.end())
      notes.push_back(findings_.kernel.note(sites_[other->site],
                                            findings_.who(other - threads_.begin()) + " waits here"));
    return notes;
  });
}

}  // namespace anywarp::check
