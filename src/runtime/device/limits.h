#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The limits of compute capability 8.0, which every device reports.
namespace anywarp::runtime::limits {

inline constexpr int kCapabilityMajor = 8;
inline constexpr int kCapabilityMinor = 0;
inline constexpr uint32_t kWarpThreads = 32;
inline constexpr uint32_t kBlockThreads = 1024;
// What a kernel is compiled for when no launch says.
inline constexpr uint32_t kUsualBlockThreads = 256;
inline constexpr std::array<uint32_t, 3> kBlockSize = {1024, 1024, 64};
inline constexpr std::array<uint32_t, 3> kGridSize = {0x7fffffff, 65535, 65535};
inline constexpr uint32_t kSharedBytes = 48 * 1024;
inline constexpr uint32_t kSharedBytesOptIn = 163 * 1024;
inline constexpr uint32_t kConstantBytes = 64 * 1024;
inline constexpr uint32_t kParameterBytes = 32764;
inline constexpr uint32_t kLocalBytes = 512 * 1024;
inline constexpr size_t kPitchBytes = 0x7fffffff;
// Priorities run from 0, the default, down to this.
inline constexpr int kGreatestPriority = -5;

constexpr int clamp_priority(int priority) {
  return priority > 0 ? 0 : priority < kGreatestPriority ? kGreatestPriority : priority;
}

// Of every allocation, and of the rows of a pitched one.
inline constexpr size_t kAlignment = 512;

constexpr bool fits(const std::array<uint32_t, 3>& extent, const std::array<uint32_t, 3>& limit) {
  return extent[0] - 1 < limit[0] && extent[1] - 1 < limit[1] && extent[2] - 1 < limit[2];
}

constexpr uint64_t volume(const std::array<uint32_t, 3>& extent) {
  return uint64_t{extent[0]} * extent[1] * extent[2];
}

constexpr bool is_valid_grid(const std::array<uint32_t, 3>& grid) { return fits(grid, kGridSize); }

constexpr bool is_valid_block(const std::array<uint32_t, 3>& block) {
  return fits(block, kBlockSize) && block[0] * block[1] * block[2] <= kBlockThreads;
}

}  // namespace anywarp::runtime::limits
