#include "runtime/check/thread_watcher.h"

#include <cstring>

namespace anywarp::check {
namespace {

using probes::SiteKind;
using probes::Space;

constexpr uint64_t kAddressMask = (uint64_t{1} << probes::kTagShift) - 1;

uint64_t bits_at(Address address, uint32_t bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(address), std::min<size_t>(bytes, sizeof bits));
  return bits;
}

}  // namespace

ThreadWatcher::ThreadWatcher(Checker& checker, Operation& operation, const cpu_abi::BlockContext& block, runtime::cpu::Workspace& workspace,
                             const std::function<void()>& on_waiting)
    : BasicWatcher(checker, operation, block, workspace, on_waiting),
      workspace_(workspace),
      order_(checker, operation),
      races_(findings_, bounds_, order_),
      meetings_(findings_, words_.data()),
      cached_(sites_.size()),
      polls_(runtime::limits::volume(operation.block)) {}

void ThreadWatcher::begin_block() {
  order_.begin_block(findings_.block_index());
  meetings_.begin_block();
  tags_.clear();
  if (std::exchange(removals_, findings_.checker.regions.removals()) != removals_) forget_windows();
}

void ThreadWatcher::forget_windows() {
  for (Cached& cached : cached_) cached.limit = 0;
}

uint64_t ThreadWatcher::probe(uint32_t thread, uint32_t site, uint64_t a, uint64_t b, uint64_t c) {
  const probes::Site& facts = sites_[site];
  if (facts.kind <= SiteKind::Atomic) return access(thread, site, a, b, c);
  switch (facts.kind) {
    case SiteKind::Acquire:
      has_progressed_ |= sites_[polls_[thread].site].kind == SiteKind::Atomic && bits_at(a, facts.bytes) != polls_[thread].value;
      order_.acquire(thread, a);
      break;
    case SiteKind::Fence: order_.fence(thread, facts.is_for_block); break;
    case SiteKind::Tag: keep_tag(thread, facts, a, b); break;
    case SiteKind::Use: report_use(thread, facts, a); break;
    case SiteKind::Print: check_printed(thread, facts, reinterpret_cast<const char*>(a), b); break;
    case SiteKind::Barrier: meetings_.reach_barrier(thread, site); break;
    case SiteKind::Collective: meetings_.reach_collective(thread, site, a, b, c); break;
    case SiteKind::Rejoin: meetings_.rejoin(thread, site); break;
    case SiteKind::CommitCopies: races_.commit_copies(thread); break;
    case SiteKind::AwaitCopies: races_.await_copies(thread, facts.count); break;
    default: break;
  }
  return 0;
}

[[gnu::always_inline]] inline Address ThreadWatcher::access(uint32_t thread, uint32_t number, Address address, uint64_t object, uint64_t bits) {
  const probes::Site& site = sites_[number];
  Cached& cached = cached_[number];
  Window& window = cached.window;
  words_[thread] = 0;
  if (address - window.start >= cached.limit || object != cached.object || (address & (site.alignment - 1)) != 0) {
    window = bounds_.resolve(thread, site, address, object);
    cached.limit = window.bytes != 0 ? window.bytes - site.bytes + 1 : 0;
    cached.object = object;
    if (window.memory == Window::Invalid) address = harmless_address(site, address);
  }
  if (site.is_strong) {
    note_strong_access(thread, number, address, bits);
  } else if (site.kind == SiteKind::Store && window.memory != Window::Local) {
    has_progressed_ = true;
  }

  const Races::Access access = {thread, number, site, address, object, bits};
  bool is_unwritten = false;
  if (window.memory == Window::Global) {
    is_unwritten = races_.access_global(access, *window.region);
  } else {
    if (window.memory == Window::Shared) is_unwritten = races_.access_shared(access);
    if (!tags_.empty() && site.kind != SiteKind::Store) words_[thread] = tag_at(address, site.bytes);
    if (!tags_.empty() && site.kind != SiteKind::Load) erase_tags(address, site.bytes);
  }
  if (!is_unwritten) return address;
  words_[thread] = probes::kUndefinedTag | uint64_t{findings_.kernel.places[number]} << probes::kTagShift | address;
  // What it leaves in memory depends on the old value, but for an exchange.
  if (site.kind == SiteKind::Atomic && !site.is_exchange) report_use(thread, site, std::exchange(words_[thread], 0));
  return address;
}

void ThreadWatcher::note_strong_access(uint32_t thread, uint32_t number, Address address, uint64_t bits) {
  const probes::Site& site = sites_[number];
  if (site.releases) order_.fence(thread, site.is_for_block);
  if (site.kind != SiteKind::Load) order_.publish(thread, address);
  const uint64_t old = site.kind != SiteKind::Load ? bits_at(address, site.bytes) : 0;
  if (site.kind == SiteKind::Store) {
    has_progressed_ |= old != bits;
    return;
  }
  Poll& poll = polls_[thread];
  // An update whose result is not used has no second probe to show what it has done.
  has_progressed_ |= (poll.site == number && poll.address != address) || (site.kind == SiteKind::Atomic && !site.is_used);
  poll = {number, address, old};
}

// A read there gives 0, and a write is lost.
Address ThreadWatcher::harmless_address(const probes::Site& site, Address address) {
  Address scrap = reinterpret_cast<Address>(scrap_.data());
  switch (site.space) {
    case Space::Constant:
    case Space::Parameter: return bounds_.base_of(site.space) != 0 ? bounds_.base_of(site.space) : address;
    case Space::Shared: scrap = bounds_.base_of(Space::Shared) - scrap_.size(); break;
    case Space::Local: scrap = workspace_.fibers().bottom_of_running_stack(); break;
    default: break;
  }
  std::memset(reinterpret_cast<void*>(scrap), 0, scrap_.size());
  return scrap;
}

uint64_t ThreadWatcher::tag_at(Address address, uint32_t bytes) const {
  const auto after = tags_.upper_bound(address);
  if (after == tags_.begin()) return 0;
  const auto& [start, tagged] = *std::prev(after);
  const bool is_undefined = (tagged.tag & probes::kUndefinedTag) != 0;
  return address + bytes <= start + tagged.bytes && (is_undefined || start == address) ? tagged.tag : 0;
}

void ThreadWatcher::erase_tags(Address address, uint32_t bytes) {
  auto first = tags_.lower_bound(address);
  if (first != tags_.begin() && std::prev(first)->first + std::prev(first)->second.bytes > address) --first;
  while (first != tags_.end() && first->first < address + bytes) first = tags_.erase(first);
}

// An undefined value may rest in shared or local memory, but counts as used once it leaves the block.
void ThreadWatcher::keep_tag(uint32_t thread, const probes::Site& site, Address address, uint64_t tag) {
  if (bounds_.is_on_chip(address)) {
    tags_[address] = {site.bytes, tag};
  } else if ((tag & probes::kUndefinedTag) != 0) {
    report_use(thread, site, tag);
  }
}

void ThreadWatcher::check_printed(uint32_t thread, const probes::Site& site, const char* format, Address arguments) {
  if (tags_.empty() || !findings_.checker.regions.find(reinterpret_cast<Address>(format))) return;
  // Each argument takes at least this much.
  const Address end = arguments + 4 * std::ranges::count(std::string_view(format), '%');
  for (auto entry = tags_.lower_bound(arguments); entry != tags_.end() && entry->first < end; ++entry) {
    if ((entry->second.tag & probes::kUndefinedTag) != 0) report_use(thread, site, entry->second.tag);
  }
}

void ThreadWatcher::report_use(uint32_t thread, const probes::Site& site, uint64_t tag) {
  const probes::Site& origin = findings_.kernel.site_at((tag & ~probes::kUndefinedTag) >> probes::kTagShift);
  const bool is_shuffle = origin.kind == SiteKind::Collective;
  findings_.report(is_shuffle ? Kind::WarpMask : Kind::Uninitialised, origin, [&] {
    std::vector<Note> notes(1);
    if (origin.line != site.line || origin.file != site.file) notes.push_back(findings_.kernel.note(site, "the value is used here"));
    const Address address = tag & kAddressMask;
    const std::string source = is_shuffle ? fmt::format("lane {}, which takes no part in the shuffle", address)
                                          : fmt::format("memory that was never written, {}", bounds_.locate(address, cached_[&origin - sites_.data()].object, notes));
    notes[0].text = fmt::format("{} uses a value from {}", findings_.who(thread), source);
    return notes;
  });
}

bool ThreadWatcher::keep_polling(uint32_t thread) {
  const bool has_progressed = std::exchange(has_progressed_, false);
  if (!has_progressed) BasicWatcher::keep_polling(thread);
  if (!is_stalled(has_progressed) || !is_wanted(Kind::Deadlock) || polls_[thread].site == probes::kNoSite) return true;
  findings_.report(Kind::Deadlock, sites_[polls_[thread].site], [&] {
    std::vector<Note> notes(1);
    const std::string place = bounds_.locate(polls_[thread].address, cached_[polls_[thread].site].object, notes);
    notes[0].text = fmt::format("{} polls {}, and nothing has changed for {:g} s", findings_.who(thread), place, tool_settings().patience_milliseconds / 1e3);
    if (runtime::limits::volume(findings_.operation.grid) > findings_.block.worker_count)
      notes.push_back({fmt::format("only {} blocks run at once, so none may wait for a later one", findings_.block.worker_count)});
    return notes;
  });
  return false;
}

void ThreadWatcher::on_barrier() {
  meetings_.release_barrier();
  order_.barrier();
}

void ThreadWatcher::on_named_barrier(uint32_t barrier, uint32_t arrived, uint32_t waiting) {
  meetings_.release_named_barrier(arrived);
  order_.release_barrier(barrier, waiting);
}

void ThreadWatcher::on_exchange(uint32_t warp, uint32_t lanes, bool is_whole_warp) {
  meetings_.release_lanes(warp, lanes);
  order_.sync_lanes(warp, lanes, is_whole_warp);
}

void ThreadWatcher::on_exit(uint32_t thread, bool is_last_of_warp) {
  has_progressed_ = true;
  races_.await_copies(thread, probes::kAllCopies);
  meetings_.exit(thread);
  if (is_last_of_warp) order_.end_warp(thread / cpu_abi::kWarpLanes);
}

}  // namespace anywarp::check
