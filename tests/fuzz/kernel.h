#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Random PTX kernels whose results PTX defines fully, so that every correct execution gives the same bytes.
//
// A kernel is `fuzz(out, results, in, a, b, c, zero)`. Each comment line "// launch: GRID BLOCK a b c" in its
// text asks for one launch, so a .ptx file is a whole test.
namespace anywarp::fuzz {

inline constexpr unsigned kMaxThreads = 2048;
inline constexpr unsigned kInputBytes = 1 << 16;
// `out` is a row of regions. Each has four words for every thread.
inline constexpr unsigned kRegionBytes = 16 * kMaxThreads;
inline constexpr unsigned kRegions = 13;
// `results` points here, at four regions that the kernel only writes.
inline constexpr unsigned kResultRegion = 8;
inline constexpr unsigned kFarewellRegion = kRegions - 1;
inline constexpr const char* kLaunchComment = "// launch: ";

// From this seed on, kernels have narrow blocks and no warp operations, so that the CPU can join their
// blocks.
inline constexpr uint64_t kFirstNarrowSeed = 1'000'000;

struct Kernel {
  struct Range {
    size_t begin;
    size_t end;
  };

  std::vector<std::string> lines;
  // The kernel stays valid without any of these. One that contains others comes before them.
  std::vector<Range> statements;

  std::string text() const;
};

// The lanes from `warp_lanes` up exit at once.
Kernel generate_kernel(uint64_t seed, unsigned warp_lanes);

}  // namespace anywarp::fuzz
