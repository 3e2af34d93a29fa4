#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace anywarp::check {

// Who last made an access to a cell of up to 4 bytes; 0 for nobody. From the highest bit down, it has an
// operation, a place in its kernel, a mask of the bytes, a flag, and then a block, a thread and a time.
using Record = uint64_t;

inline constexpr unsigned kOperationShift = 52;
inline constexpr unsigned kPlaceShift = 40;
inline constexpr unsigned kMaskShift = 36;
inline constexpr unsigned kIdentityBits = 35;
inline constexpr uint32_t kOperations = 1 << (64 - kOperationShift);
inline constexpr uint32_t kPlaces = 1 << (kOperationShift - kPlaceShift);
inline constexpr Record kAllBytes = Record{0xf} << kMaskShift;
// On a write: several threads have written this same value.
inline constexpr Record kByMany = Record{1} << kIdentityBits;

constexpr uint32_t operation_of(Record record) { return record >> kOperationShift; }
constexpr uint32_t place_of(Record record) { return record >> kPlaceShift & (kPlaces - 1); }
constexpr bool overlap(Record one, Record other) { return (one & other & kAllBytes) != 0; }
// The bytes of the word at `word` that lie from `start` to `end`.
constexpr Record bytes_within(uint64_t word, uint64_t start, uint64_t end) {
  const unsigned from = start > word ? start - word : 0;
  const unsigned to = end < word + 4 ? end - word : 4;
  return Record{(1U << to) - (1U << from)} << kMaskShift;
}

// Fresh memory is filled with this, which is a NaN as a float and, twice over, as a double. Memory that no
// record covers has still been written if it holds anything else: by the host, a library or a kernel that is
// not checked.
inline constexpr uint32_t kPoison = 0x7ff5a3c9;

// The last write of each cell, and two reads that need not come before each other. Pages that stay 0 cost
// nothing.
class Shadow {
 public:
  struct View {
    std::atomic<Record>* records = nullptr;
    size_t stride = 0;
    uint64_t first_word = 0;  // the address of cell 0

    std::atomic<Record>& write(size_t cell) const { return records[cell]; }
    std::atomic<Record>& read(size_t cell, size_t which) const {
      return records[(which + 1) * stride + cell];
    }
  };

  // Throws std::bad_alloc.
  explicit Shadow(size_t cells);

  View view(uint64_t first_word = 0) const { return {records_.get(), stride_, first_word}; }
  std::atomic<Record>& write(size_t cell) const { return view().write(cell); }
  std::atomic<Record>& read(size_t cell, size_t which) const { return view().read(cell, which); }
  // Other threads may be using it.
  void clear() const;

 private:
  size_t stride_;
  std::unique_ptr<std::atomic<Record>[], void (*)(void*)> records_;
};

}  // namespace anywarp::check
