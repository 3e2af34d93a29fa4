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

ThreadWatcher::ThreadWatcher(Checker& checker, Operation& operation, const cpu_abi::BlockContext& block,
                             runtime::cpu::Workspace& workspace, const std::function<void()>& on_waiting)
    : BasicWatcher(checker, operation, block, workspace, on_waiting),
      workspace_(workspace),
      races_(findings_, bounds_),
      order_(races_.order()),
      meetings_(findings_, words_.data()),
      cached_(sites_.size()),
      polls_(runtime::limits::volume(operation.block)),
      has_copies_(std::ranges::any_of(sites_, &probes::Site::is_async)) {
  // The most frequent kinds go straight to their functions.
  for (uint32_t site = 0; site < sites_.size(); ++site) {
    Cached& cached = cached_[site];
    cached.watcher = this;
    cached.number = site;
    if (sites_[site].kind <= SiteKind::Atomic) cached.call = access_in_full;
    if (sites_[site].kind == SiteKind::Barrier) cached.call = reach_barrier;
    if (sites_[site].kind == SiteKind::Collective) cached.call = reach_collective;
    if (cached.call != nullptr) probes[site] = &cached;
  }
}

uint64_t ThreadWatcher::reach_barrier(cpu_abi::Probe* probe, uint32_t thread, uint64_t /*a*/, uint64_t /*b*/,
                                      uint64_t /*c*/) {
  const auto* cached = static_cast<Cached*>(probe);
  cached->watcher->meetings_.reach_barrier(thread, cached->number);
  return 0;
}

uint64_t ThreadWatcher::reach_collective(cpu_abi::Probe* probe, uint32_t thread, uint64_t members,
                                         uint64_t source, uint64_t tag) {
  const auto* cached = static_cast<Cached*>(probe);
  cached->watcher->meetings_.reach_collective(thread, cached->number, members, source, tag);
  return 0;
}

void ThreadWatcher::begin_block() {
  races_.begin_block(findings_.block_index());
  meetings_.begin_block();
  tags_.clear();
  if (std::exchange(removals_, findings_.checker.regions.removals()) != removals_) forget_windows();
}

void ThreadWatcher::forget_windows() {
  for (Cached& cached : cached_) cached.limit = 0;
}

uint64_t ThreadWatcher::probe(uint32_t thread, uint32_t site, uint64_t a, uint64_t b, uint64_t /*c*/) {
  const probes::Site& facts = sites_[site];
  switch (facts.kind) {
    case SiteKind::Acquire:
      has_progressed_ |= sites_[polls_[thread].site].kind == SiteKind::Atomic &&
                         bits_at(a, facts.bytes) != polls_[thread].value;
      order_.acquire(thread, a);
      break;
    case SiteKind::Fence: order_.fence(thread, facts.is_for_block); break;
    case SiteKind::Tag: keep_tag(thread, facts, a, b); break;
    case SiteKind::Use: report_use(thread, facts, a); break;
    case SiteKind::Print: check_printed(thread, facts, reinterpret_cast<const char*>(a), b); break;
    case SiteKind::Rejoin: meetings_.rejoin(thread, site); break;
    case SiteKind::CommitCopies: races_.commit_copies(thread); break;
    case SiteKind::AwaitCopies: races_.await_copies(thread, facts.count); break;
    default: break;
  }
  return 0;
}

template <bool kIsShared>
uint64_t ThreadWatcher::read_word(cpu_abi::Probe* probe, uint32_t thread, Address address, uint64_t object,
                                  uint64_t bits) {
  const Cached& cached = *static_cast<Cached*>(probe);
  ThreadWatcher& self = *cached.watcher;
  if (!cached.holds(address, object) || (kIsShared && !self.tags_.empty()) ||
      !self.races_.try_first<kIsShared>(thread, cached.shadow, (address - cached.shadow.first_word) / 4,
                                        cached.bits_for<kIsShared>(address))) {
    return access_quickly<kIsShared, true, true>(probe, thread, address, object, bits);
  }
  self.words_[thread] = 0;
  return address;
}

template <bool kIsShared, bool kIsLoad, bool kIsOneCell>
[[gnu::noinline]] uint64_t ThreadWatcher::access_quickly(cpu_abi::Probe* probe, uint32_t thread,
                                                         Address address, uint64_t object, uint64_t bits) {
  const Cached& cached = *static_cast<Cached*>(probe);
  ThreadWatcher& self = *cached.watcher;
  if (!cached.holds(address, object) || (kIsShared && !self.tags_.empty())) [[unlikely]]
    return access_in_full(probe, thread, address, object, bits);
  const Record place_and_bytes = cached.bits_for < kIsShared || !kIsOneCell > (address);
  const size_t first = (address - cached.shadow.first_word) >> (kIsShared ? cached.shift : 2);
  for (size_t cell = 0; cell < (kIsOneCell ? 1 : cached.cells); ++cell) {
    if (!self.races_.try_cell<kIsShared, kIsLoad>(thread, cached.shadow, first + cell, place_and_bytes))
        [[unlikely]]
      return access_in_full(probe, thread, address, object, bits);
  }
  if (kIsLoad) self.races_.note_read(thread, address, place_of(place_and_bytes));
  if (kIsLoad) self.words_[thread] = 0;
  if (!kIsLoad) self.has_progressed_ = true;
  return address;
}

[[gnu::noinline]] uint64_t ThreadWatcher::access_in_full(cpu_abi::Probe* probe, uint32_t thread,
                                                         Address address, uint64_t object, uint64_t bits) {
  const auto* cached = static_cast<Cached*>(probe);
  return cached->watcher->access(thread, cached->number, address, object, bits);
}

void ThreadWatcher::cache(uint32_t number, Window window, uint64_t object) {
  const probes::Site& site = sites_[number];
  Cached& cached = cached_[number];
  cached.start = window.start;
  cached.limit = window.bytes != 0 ? window.bytes - site.bytes + 1 : 0;
  cached.object = object;
  cached.low_bits = site.alignment - 1;
  cached.window = std::move(window);
  cached.call = access_in_full;
  const bool is_shared = cached.window.memory == Window::Shared;
  if (site.is_strong || site.is_async || (!is_shared && cached.window.memory != Window::Global)) return;

  const bool is_load = site.kind == SiteKind::Load;
  cached.shift = is_shared ? races_.shared_shift() : 2;
  cached.cells = std::max(site.bytes >> cached.shift, 1U);
  cached.place_and_bytes = Record{findings_.kernel.places[number]} << kPlaceShift |
                           (is_shared ? kAllBytes : bytes_within(0, 0, site.bytes));
  Region* region = cached.window.region.get();
  cached.shadow = is_shared ? races_.shared().view(bounds_.base_of(Space::Shared))
                            : region->shadow().view(region->start / 4 * 4);
  static constexpr auto kQuickWays = []<size_t... Way>(std::index_sequence<Way...>) {
    return std::array{access_quickly<(Way & 4) != 0, (Way & 2) != 0, (Way & 1) != 0>...};
  }(std::make_index_sequence<8>());
  cached.call = kQuickWays[(is_shared ? 4 : 0) + (is_load ? 2 : 0) + (cached.cells == 1 ? 1 : 0)];
  if (is_load && cached.shift == 2 && cached.cells == 1 && !races_.has_atomics())
    cached.call = is_shared ? read_word<true> : read_word<false>;
}

Address ThreadWatcher::access(uint32_t thread, uint32_t number, Address address, uint64_t object,
                              uint64_t bits) {
  const probes::Site& site = sites_[number];
  const Window& window = cached_[number].window;
  words_[thread] = 0;
  if (!cached_[number].holds(address, object)) {
    cache(number, bounds_.resolve(thread, site, address, object), object);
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
  words_[thread] =
      probes::kUndefinedTag | uint64_t{findings_.kernel.places[number]} << probes::kTagShift | address;
  // What it leaves in memory depends on the old value, but for an exchange.
  if (site.kind == SiteKind::Atomic && !site.is_exchange)
    report_use(thread, site, std::exchange(words_[thread], 0));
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
  has_progressed_ |=
      (poll.site == number && poll.address != address) || (site.kind == SiteKind::Atomic && !site.is_used);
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

void ThreadWatcher::check_printed(uint32_t thread, const probes::Site& site, const char* format,
                                  Address arguments) {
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
    if (origin.line != site.line || origin.file != site.file)
      notes.push_back(findings_.kernel.note(site, "the value is used here"));
    const Address address = tag & kAddressMask;
    const std::string source =
        is_shuffle ? fmt::format("lane {}, which takes no part in the shuffle", address)
                   : fmt::format("memory that was never written, {}",
                                 bounds_.locate(address, cached_[&origin - sites_.data()].object, notes));
    notes[0].text = fmt::format("{} uses a value from {}", findings_.who(thread), source);
    return notes;
  });
}

bool ThreadWatcher::keep_polling(uint32_t thread) {
  const bool has_progressed = std::exchange(has_progressed_, false);
  if (!has_progressed) BasicWatcher::keep_polling(thread);
  if (!is_stalled(has_progressed) || !is_wanted(Kind::Deadlock) || polls_[thread].site == probes::kNoSite)
    return true;
  findings_.report(Kind::Deadlock, sites_[polls_[thread].site], [&] {
    std::vector<Note> notes(1);
    const std::string place =
        bounds_.locate(polls_[thread].address, cached_[polls_[thread].site].object, notes);
    notes[0].text = fmt::format("{} polls {}, and nothing has changed for {:g} s", findings_.who(thread),
                                place, tool_settings().patience_milliseconds / 1e3);
    if (runtime::limits::volume(findings_.operation.grid) > findings_.block.worker_count)
      notes.push_back({fmt::format("only {} blocks run at once, so none may wait for a later one",
                                   findings_.block.worker_count)});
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
  if (has_copies_) races_.await_copies(thread, probes::kAllCopies);
  meetings_.exit(thread);
  if (is_last_of_warp) order_.end_warp(thread / cpu_abi::kWarpLanes);
}

}  // namespace anywarp::check
