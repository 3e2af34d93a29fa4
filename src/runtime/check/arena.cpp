#include "runtime/check/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runtime/device/cpu/mapping.h"

namespace anywarp::check {
namespace {

using runtime::cpu::kHugePageBytes;
using runtime::cpu::round_up;

constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
constexpr int kAccessible = PROT_READ | PROT_WRITE;
constexpr size_t kMostReserved = size_t{1} << 43;
// Each wide gap costs a page table, so past so many allocations they are narrow.
constexpr size_t kMostWideGaps = 4096;
constexpr size_t kNarrowGap = 64 << 10;
// As in the CPU's own heap, equally aligned buffers would share cache sets.
constexpr size_t kStaggerBytes = 4096 + runtime::limits::kAlignment;
constexpr size_t kStaggerSteps = 16;

[[noreturn]] void reject_system(const char* action) {
  runtime::reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: the check cannot {}: {}", action,
                  std::strerror(errno));
}

}  // namespace

Arena::Arena() {
  for (reserved_ = kMostReserved; reserved_ > kHugePageBytes; reserved_ /= 2) {
    void* start = mmap(nullptr, reserved_, PROT_NONE, kFlags, -1, 0);
    if (start == MAP_FAILED) continue;
    base_ = next_ = end_of_use_ = reinterpret_cast<Address>(start);
    return;
  }
  reject_system("reserve addresses");
}

int Arena::protection() const { return openings_ != 0 || is_open_for_now_ ? kAccessible : PROT_NONE; }

void Arena::protect(Address start, Address end, int access) const {
  if (start < end && mprotect(reinterpret_cast<void*>(start), end - start, access) != 0)
    reject_system("protect memory");
}

Address Arena::take(size_t bytes, const std::function<void(Address)>& prepare) {
  const std::lock_guard lock(mutex_);
  const bool is_wide = slots_.size() < kMostWideGaps;
  const size_t gap = is_wide ? std::max(reserved_ >> 17, kNarrowGap) : kNarrowGap;
  const size_t alignment = is_wide && gap >= kHugePageBytes ? kHugePageBytes : kNarrowGap;
  const size_t stagger = taken_++ % kStaggerSteps * kStaggerBytes;
  const size_t size = round_up(stagger + bytes + 1, alignment);
  Address start = 0;
  for (bool has_wrapped = false;;) {
    start = round_up(next_ + gap, alignment);
    if (start + size + gap > base_ + reserved_) {
      errno = ENOMEM;
      if (std::exchange(has_wrapped, true)) reject_system("find addresses");
      next_ = base_;
      continue;
    }
    const auto neighbour = slots_.lower_bound(next_);
    if (neighbour == slots_.end() || neighbour->first >= start + size + gap) break;
    next_ = neighbour->second;
  }
  next_ = start + size;
  protect(end_of_use_, next_ + gap, protection());
  end_of_use_ = std::max(end_of_use_, next_ + gap);
  // A stray write may have left something there.
  madvise(reinterpret_cast<void*>(start), size, MADV_DONTNEED);
  if (bytes >= kHugePageBytes) madvise(reinterpret_cast<void*>(start), size, MADV_HUGEPAGE);
  protect(start, next_, kAccessible);
  prepare(start + stagger);
  protect(start, next_, protection());
  slots_[start] = next_;
  return start + stagger;
}

void Arena::give_back(Address start) {
  const std::lock_guard lock(mutex_);
  const auto slot = std::prev(slots_.upper_bound(start));
  // Unlike advice, this frees the page tables too. If it fails, the slot stays taken.
  if (mmap(reinterpret_cast<void*>(slot->first), slot->second - slot->first, protection(), kFlags | MAP_FIXED,
           -1, 0) != MAP_FAILED)
    slots_.erase(slot);
}

bool Arena::is_in_use(Address address) {
  if (!holds(address)) return false;
  const std::lock_guard lock(mutex_);
  return address < end_of_use_;
}

void Arena::open() {
  const std::lock_guard lock(mutex_);
  if (openings_++ == 0) protect(base_, end_of_use_, kAccessible);
}

void Arena::close() {
  const std::lock_guard lock(mutex_);
  is_open_for_now_ = false;
  if (--openings_ == 0) protect(base_, end_of_use_, PROT_NONE);
}

void Arena::open_for_now() {
  const std::lock_guard lock(mutex_);
  is_open_for_now_ = true;
  protect(base_, end_of_use_, kAccessible);
}

}  // namespace anywarp::check
