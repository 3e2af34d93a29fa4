#include "runtime/check/races.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <thread>

namespace anywarp::check {
namespace {

using probes::SiteKind;
using probes::Space;

constexpr auto kRelaxed = std::memory_order_relaxed;

unsigned shared_shift_of(const probes::Table& table) {
  uint32_t least = 4;
  for (const probes::Site& site : table.sites) {
    if (site.kind <= SiteKind::Atomic && (site.space == Space::Shared || site.space == Space::Generic))
      least = std::min(least, site.bytes);
  }
  return std::countr_zero(least);
}

// In global memory, two workers that come to a cell at once must not both miss the other.
template <bool kIsShared>
Record replace(std::atomic<Record>& slot, Record record) {
  if constexpr (!kIsShared) return slot.exchange(record);
  const Record old = slot.load(kRelaxed);
  slot.store(record, kRelaxed);
  return old;
}

}  // namespace

Races::Races(WorkerFindings& findings, Bounds& bounds)
    : findings_(findings),
      bounds_(bounds),
      kernel_(findings.kernel),
      shared_base_(bounds.base_of(Space::Shared)),
      shared_shift_(shared_shift_of(kernel_.table)),
      shared_((bounds.shared_bytes() >> shared_shift_) + 4),
      has_atomics_(std::ranges::count(kernel_.table.sites, SiteKind::Atomic, &probes::Site::kind) != 0),
      threads_(runtime::limits::volume(findings.operation.block)),
      order_(findings.checker, findings.operation) {}

void Races::begin_block(uint64_t index) {
  constexpr uint64_t kEarlyBlocks = 2;
  order_.begin_block(index);
  is_early_block_ = index < kEarlyBlocks * findings_.block.worker_count;
}

// The records that an earlier block has left in shared memory mean nothing.
template <bool kIsShared>
[[gnu::always_inline]] inline bool Races::is_earlier(Record theirs, Record ours) {
  return (kIsShared && !order_.is_same_block(theirs, ours)) || order_.is_earlier(theirs, ours);
}

template <bool kIsShared>
[[gnu::always_inline]] inline Record Races::visit(const Access& access, const Shadow& shadow, size_t cell,
                                                  Record ours, Region* region) {
  const auto is_open = [&](Record write) {
    return !is_earlier<kIsShared>(write, ours) ||
           (kIsShared && is_in_flight(write) && order_.is_same_block(write, ours));
  };
  const Record first = shadow.read(cell, 0).load(kRelaxed);
  if (access.site.kind == SiteKind::Load) {
    // Of three reads in no order, keep the two that a writer is least likely to follow both.
    if (is_earlier<kIsShared>(first, ours)) {
      if (first != ours) replace<kIsShared>(shadow.read(cell, 0), ours);
    } else if (const Record second = shadow.read(cell, 1).load(kRelaxed);
               is_earlier<kIsShared>(second, ours) ||
               order_.distance(first, ours) > order_.distance(first, second)) {
      if (second != ours) replace<kIsShared>(shadow.read(cell, 1), ours);
    }
    const Record write = shadow.write(cell).load();
    if (is_open(write) && (write & kByMany) == 0) compare(access, ours, write, true, region);
    return write;
  }

  const Record write = replace<kIsShared>(shadow.write(cell), ours);
  if (is_open(write)) {
    if (writes_the_same(access, ours, write)) {
      shadow.write(cell).store(ours | kByMany, kRelaxed);
      return write;
    }
    compare(access, ours, write, true, region);
  }
  for (const size_t which : {0, 1}) {
    const Record read = shadow.read(cell, which).load();
    if (!is_earlier<kIsShared>(read, ours)) compare(access, ours, read, false, region);
  }
  return write;
}

[[gnu::always_inline]] inline Record Races::stamp(const Access& access) {
  const uint32_t place = kernel_.places[access.number];
  Thread& thread = threads_[access.thread];
  if (access.site.kind == SiteKind::Load) {
    note_read(access.thread, access.address, place);
  } else if (access.site.kind == SiteKind::Atomic && thread.last_read == access.address) {
    kernel_.peeks[thread.last_place].store(true, kRelaxed);
    thread.last_read = 0;
  }
  return order_.stamp(access.thread) | Record{place} << kPlaceShift;
}

bool Races::access_global(const Access& access, Region& region) {
  const Shadow& shadow = region.shadow();
  const Record ours = stamp(access);
  const Address end = access.address + access.site.bytes;
  Record writes = 0;
  for (Address word = access.address & ~Address{3}; word < end; word += 4) {
    const Record bytes = access.site.bytes >= 4 ? kAllBytes : bytes_within(word, access.address, end);
    writes |= visit<false>(access, shadow, region.cell_of(word), ours | bytes, &region);
  }
  if (writes != 0 || access.site.kind == SiteKind::Store || !region.is_poisoned) return false;
  if (access.site.kind == SiteKind::Atomic)
    return *reinterpret_cast<volatile uint32_t*>(access.address & ~Address{3}) == kPoison;
  // A vector may hold a structure's padding.
  const size_t whole = std::max(access.site.vector_bytes, 4U);
  const Address start = access.address / whole * whole;
  for (Address word = start; word < start + whole; word += 4) {
    if (region.holds(word) && !region.is_untouched(word)) return false;
  }
  return true;
}

bool Races::access_shared(const Access& access) {
  Record ours = stamp(access) | kAllBytes;
  if (access.site.is_async) ours |= findings_.operation.last_time();
  const size_t offset = access.address - shared_base_;
  bool is_written = false;
  for (size_t cell = offset >> shared_shift_; cell < (offset + access.site.bytes) >> shared_shift_; ++cell) {
    is_written |= order_.is_same_block(visit<true>(access, shared_, cell, ours, nullptr), ours);
    if (access.site.is_async)
      threads_[access.thread].copies.push_back({static_cast<uint32_t>(cell), threads_[access.thread].groups});
  }
  if (is_written || access.site.kind == SiteKind::Store) return false;
  if (access.site.kind == SiteKind::Atomic) return true;
  const size_t whole = access.site.vector_bytes;
  const size_t start = offset / whole * whole;
  for (size_t cell = start >> shared_shift_;
       cell < std::min(start + whole, bounds_.shared_bytes()) >> shared_shift_; ++cell) {
    if (order_.is_same_block(shared_.write(cell).load(kRelaxed), ours)) return false;
  }
  return true;
}

void Races::commit_copies(uint32_t thread) { ++threads_[thread].groups; }

// Only now have they been written.
void Races::await_copies(uint32_t thread, uint32_t groups_left) {
  Thread& own = threads_[thread];
  std::erase_if(own.copies, [&](const Copy& copy) {
    if (groups_left != probes::kAllCopies && own.groups - copy.group <= groups_left) return false;
    const Record now = order_.stamp(thread);
    const Record record = shared_.write(copy.cell).load(kRelaxed);
    const Record time = findings_.operation.last_time();
    if (is_in_flight(record) && findings_.operation.thread_of(record) == thread)
      shared_.write(copy.cell).store((record & ~time) | (now & time), kRelaxed);
    return true;
  });
}

// Threads that all set a flag, or all store one result, are not reported.
bool Races::writes_the_same(const Access& access, Record ours, Record theirs) {
  if (access.site.kind != SiteKind::Store || access.site.is_async || is_in_flight(theirs) ||
      !overlap(ours, theirs) || operation_of(ours) != operation_of(theirs) ||
      kernel_.site_at(place_of(theirs)).kind != SiteKind::Store) {
    return false;
  }
  const auto is_same = [&] {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return std::memcmp(reinterpret_cast<const void*>(access.address), &access.bits,
                       std::min<size_t>(access.site.bytes, 8)) == 0;
  };
  if (is_same()) return true;
  const std::pair places(place_of(ours), place_of(theirs));
  const bool are_strong = access.site.is_strong && kernel_.site_at(places.second).is_strong;
  if (are_strong || order_.is_same_block(ours, theirs) || differing_writes_.contains(places)) return false;
  // Another worker may have left its record, and not yet its value.
  for (int attempt = 0; attempt < 50 && !is_same(); ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (!is_same()) differing_writes_.insert(places);
  return is_same();
}

void Races::compare(const Access& access, Record ours, Record theirs, bool they_write, Region* region) {
  if (!overlap(ours, theirs)) return;
  if (operation_of(theirs) != operation_of(ours)) {
    StreamOrder& streams = order_.streams;
    const uint64_t detail = theirs >> kPlaceShift;
    if (!streams.conflicts(ours, theirs) || findings_.is_repeat(Kind::StreamRace, access.site, detail))
      return;
    Finding finding = streams.describe_race(ours, access.site.kind != SiteKind::Load, theirs, they_write,
                                            *region, access.address);
    finding.kind = Kind::StreamRace;
    return findings_.add(access.site, detail, std::move(finding), streams.key(ours, theirs));
  }
  const probes::Site& other = kernel_.site_at(place_of(theirs));
  const bool are_in_scope =
      order_.is_same_block(ours, theirs) || (!access.site.is_for_block && !other.is_for_block);
  if (access.site.is_strong && other.is_strong && are_in_scope) return;
  const bool is_same_thread = findings_.operation.thread_of(ours) == findings_.operation.thread_of(theirs);
  if (access.site.is_async && other.is_async && is_same_thread) return;
  // A plain read may be the first guess of a compare-and-swap, or spare an atomic that would change nothing.
  const std::atomic<bool>* excuse = nullptr;
  if (access.site.kind == SiteKind::Load && other.kind == SiteKind::Atomic)
    excuse = &kernel_.peeks[place_of(ours)];
  if (access.site.kind == SiteKind::Atomic && other.kind == SiteKind::Load)
    excuse = &kernel_.peeks[place_of(theirs)];
  if (excuse == nullptr || !excuse->load(kRelaxed))
    report(access, theirs, region != nullptr ? Kind::GlobalRace : Kind::SharedRace, excuse);
}

void Races::report(const Access& access, Record theirs, Kind kind, const std::atomic<bool>* excuse) {
  if (findings_.is_repeat(kind, access.site, place_of(theirs))) return;
  const Operation& operation = findings_.operation;
  const probes::Site& other = kernel_.site_at(place_of(theirs));
  const bool is_copy = kind == Kind::SharedRace && is_in_flight(theirs);
  std::vector<Note> notes(2);
  const std::string place = bounds_.locate(access.address, access.object, notes);
  notes[0] = kernel_.note(
      access.site, fmt::format("{} {} {}, {}", findings_.who(access.thread), verb_of(access.site), place,
                               is_copy ? "before an asynchronous copy is known to be over" : "in a race"));
  notes[1] = kernel_.note(other, fmt::format("{} {} there, with nothing to order the two",
                                             operation.who(theirs), is_copy ? "copies" : verb_of(other)));
  findings_.add(access.site, place_of(theirs), {kind, "", std::move(notes)}, operation.key(theirs), excuse);
}

}  // namespace anywarp::check
