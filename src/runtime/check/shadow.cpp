#include "runtime/check/shadow.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "runtime/device/cpu/mapping.h"

namespace anywarp::check {
namespace {

using runtime::cpu::kGuardBytes;

constexpr size_t kArrays = 3;

// Gives advice on the whole pages within the range, and returns them.
std::pair<char*, char*> advise(void* start, size_t bytes, int advice) {
  const auto address = reinterpret_cast<uintptr_t>(start);
  auto* first = reinterpret_cast<char*>(runtime::cpu::round_up(address, kGuardBytes));
  auto* end = reinterpret_cast<char*>((address + bytes) / kGuardBytes * kGuardBytes);
  if (first < end && madvise(first, end - first, advice) == 0) return {first, end};
  return {static_cast<char*>(start), static_cast<char*>(start)};
}

}  // namespace

// The arrays are staggered, or a cell's records would share a cache set.
Shadow::Shadow(size_t cells)
    : stride_(cells + (cells >= 512 ? 72 : 1)),
      records_(static_cast<std::atomic<Record>*>(std::calloc(kArrays * stride_, sizeof(Record))), std::free) {
  if (!records_) throw std::bad_alloc();
  if (stride_ * sizeof(Record) >= 2 * runtime::cpu::kHugePageBytes)
    advise(records_.get(), kArrays * stride_ * sizeof(Record), MADV_HUGEPAGE);
}

void Shadow::clear() const {
  const size_t bytes = kArrays * stride_ * sizeof(Record);
  auto* start = reinterpret_cast<char*>(records_.get());
  const auto [first, end] = advise(start, bytes, MADV_DONTNEED);
  std::memset(start, 0, first - start);
  std::memset(end, 0, start + bytes - end);
}

}  // namespace anywarp::check
