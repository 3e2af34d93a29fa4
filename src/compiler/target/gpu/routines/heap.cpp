// malloc and free. A bitmap says which granules are taken, and atomics claim them, so that no thread ever
// waits for another. A block lies within one word of the bitmap, or takes whole words. Its first granule is a
// header.

#include "contract/gpu_abi.h"
#include "routine.h"

using anywarp::gpu_abi::kHeapWordBytes;

namespace {

constexpr u32 kWordBits = 32;
constexpr u32 kGranule = kHeapWordBytes / kWordBits;

struct Heap {
  u64 start;
  u32 words;

  HELPER u64 bytes() const { return u64{words} * kHeapWordBytes; }
  // Counts the granules that were ever asked for, to give each search its own start.
  HELPER auto* cursor() const { return global<u32>(start + bytes()); }
  HELPER auto* word(u32 index) const { return global<u32>(start + bytes() + 4 + u64{4} * index); }
};

// The bits that a block takes in each of its words, if it starts at bit 0.
HELPER u32 bits_for(u32 granules) { return ~0U >> (kWordBits - at_most(granules, kWordBits)); }
HELPER u32 words_for(u32 granules) { return (granules + kWordBits - 1) / kWordBits; }

// What the header of a live block holds beside its size.
HELPER u32 seal_of(u64 offset, u32 granules) { return ~(static_cast<u32>(offset) * 0x9E3779B1U + granules); }

HELPER void give_back(Heap heap, u32 first, u32 count, u32 bits) {
  for (u32 index = first; index < first + count; ++index)
    __atomic_fetch_and(heap.word(index), ~bits, __ATOMIC_RELEASE);
}

// The bits at which `length` free ones start.
HELPER u32 find_runs(u32 taken, u32 length) {
  u32 runs = ~taken;
#pragma unroll
  for (u32 known = 1; known < kWordBits; known *= 2)
    runs &= runs >> at_most(known, length - at_most(length, known));
  return runs;
}

}  // namespace

ROUTINE u64 aw_routine_allocate(u64 start, u32 words, u64 bytes) {
  const Heap heap = {start, words};
  if (bytes >= heap.bytes()) return 0;
  const auto granules = static_cast<u32>((at_least<u64>(bytes, 1) + kGranule - 1) / kGranule + 1);
  const u32 count = words_for(granules);
  const u32 step = count == 1 ? granules : count * kWordBits;
  u32 index = __atomic_fetch_add(heap.cursor(), step, __ATOMIC_RELAXED) / kWordBits % words;
  u32 held = 0;
  for (u32 looked = 0; looked < words + count;) {
    u32 taken = __atomic_load_n(heap.word(index), __ATOMIC_RELAXED);
    const u32 runs = index - held + count <= words ? find_runs(taken, at_most(granules, kWordBits)) : 0;
    if (runs == 0) {
      give_back(heap, index - held, held, ~0U);
      held = 0;
    } else {
      const u32 bit = __builtin_ctz(runs);
      const u32 wanted = taken | bits_for(granules) << bit;
      if (!__atomic_compare_exchange_n(heap.word(index), &taken, wanted, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED))
        continue;
      if (++held == count) {
        const u64 offset = u64{index + 1 - count} * kHeapWordBytes + u64{bit} * kGranule;
        *global<u32>(start + offset) = granules;
        *global<u32>(start + offset + 4) = seal_of(offset, granules);
        return start + offset + kGranule;
      }
    }
    index = (index + 1) % words;
    looked += 1;
  }
  give_back(heap, index - held, held, ~0U);
  return 0;
}

// Returns 0 if the address is neither null nor a live block's.
ROUTINE u32 aw_routine_free(u64 start, u32 words, u64 address) {
  const Heap heap = {start, words};
  const u64 offset = address - kGranule - start;
  if (offset >= heap.bytes() || offset % kGranule != 0) return address == 0;
  const u32 granules = *global<u32>(start + offset);
  if (*global<u32>(start + offset + 4) != seal_of(offset, granules)) return 0;
  *global<u32>(start + offset + 4) = ~seal_of(offset, granules);
  give_back(heap, offset / kHeapWordBytes, words_for(granules),
            bits_for(granules) << offset / kGranule % kWordBits);
  return 1;
}
