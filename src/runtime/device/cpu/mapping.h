#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace anywarp::runtime::cpu {

inline constexpr size_t kHugePageBytes = 2 << 20;
// A multiple of every page size that Linux uses on our processors.
inline constexpr size_t kGuardBytes = 64 << 10;

constexpr size_t round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

// Zeroed pages between two ranges that fault when touched.
class Mapping {
 public:
  Mapping() = default;
  // Rounds `bytes` up to whole pages, and goes near `place` if that is free. Throws CUDA_ERROR_OUT_OF_MEMORY.
  explicit Mapping(size_t bytes, size_t guard_bytes = kGuardBytes, size_t alignment = kGuardBytes,
                   uintptr_t place = 0);
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }
  // Whether the address lies in the pages or their guards.
  bool covers(uintptr_t address) const { return address - reinterpret_cast<uintptr_t>(start_) < reserved_; }

  void prefer_huge_pages() const;
  // The pages keep their contents while they are closed. Returns whether the system agreed.
  bool set_accessible(bool accessible) const;

 private:
  void* start_ = nullptr;
  size_t reserved_ = 0;
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace anywarp::runtime::cpu
