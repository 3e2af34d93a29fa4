#pragma once

#include <cstddef>
#include <cstdint>

// How a GPU device launches a compiled kernel. One workgroup runs one block.
//
// A launch record is a LaunchHeader, then the parameters at kParametersOffset, then from the next multiple of
// 8 the address of each of KernelMetadata::variables. vulkan_target.h and amd_target.h say how it is passed.
namespace anywarp::gpu_abi {

// The window of host addresses that a translating kernel accepts is made of pages of this size.
inline constexpr uint32_t kPageShift = 21;

// They make accesses of 16 bytes indivisible.
inline constexpr uint32_t kLocks = 1024;

// The heap has this many bytes for each word of its bitmap. After those bytes come one word and the bitmap,
// which all start as 0.
inline constexpr uint32_t kHeapWordBytes = 512;

struct LaunchHeader {
  uint32_t grid_size[3];
  uint32_t dynamic_shared_bytes;
  uint32_t first_block[3];  // of this dispatch, when a grid takes several
  uint32_t processors;
  uint64_t record;          // a copy of the whole record, aligned to kParametersOffset
  uint64_t constants;       // the module's constant bank
  uint64_t status;          // a Status
  uint64_t scratch;         // Metadata::scratch_bytes for each workgroup of the dispatch, aligned to 256
  uint64_t block_counter;   // a 32-bit word that is 0 when the grid's first dispatch starts
  uint64_t grid_workspace;  // 0 unless the launch is cooperative
  uint64_t grid_id;
  uint64_t locks;  // kLocks 32-bit words for the whole device, which start as 0
  // An address on page n of the window stands for itself plus the 64-bit entry n of the page table.
  // Entry `window_pages` must exist, and be 0.
  uint64_t window;
  uint64_t page_table;
  uint32_t window_pages;
  uint32_t constant_bytes;
  uint32_t launch_tag;            // the runtime's own; it comes back with each report
  uint32_t nanoseconds_per_tick;  // of the device's shader clock
  // A thread fails once it has polled memory about 1024 times this often.
  uint32_t spin_limit;
  uint32_t parameter_bytes;
  uint64_t heap;  // if Metadata::allocates
  uint32_t heap_words;
  uint32_t zero;              // which the driver's compiler cannot know
  uint32_t dispatch_size[3];  // in workgroups
};

inline constexpr size_t kParametersOffset = 256;
static_assert(sizeof(LaunchHeader) <= kParametersOffset);

constexpr size_t variables_offset(size_t parameter_bytes) {
  return kParametersOffset + (parameter_bytes + 7) / 8 * 8;
}

enum class Failure : uint32_t { None, Trap, Assert, Deadlock, SpinLimit, BadFree };

// Kernels fill this with atomics. A thread that fails exits, and so do threads that poll once `failure` is
// set. Reports follow it directly, each at a multiple of 8.
struct Status {
  Failure failure;      // the first
  uint32_t failed_tag;  // of its launch
  uint32_t capacity;    // in bytes, for reports; below 2^30
  // The bytes of reports that were asked for. It stops growing soon after it passes `capacity`. The first
  // report that does not fit leaves a `bytes` of 0, if there is room for that word.
  uint32_t used;
};

enum class ReportKind : uint32_t { Print, Assert };

struct Report {
  uint32_t bytes;  // with this header; a multiple of 8
  ReportKind kind;
};

// After it come vprintf's packed arguments, and then the format and each string argument, ending in NUL.
struct PrintReport {
  Report report;
  uint32_t argument_bytes;  // a multiple of 8
  // Bit n is set if the 8 bytes at 8 * n in the arguments are a string. They then hold its offset from the
  // start of the report, or 0 for null.
  uint32_t strings;
};

struct AssertReport {
  Report report;
  uint64_t message, file, function;  // the addresses of strings
  uint32_t line;
  uint32_t launch_tag;
  uint32_t block[3];
  uint32_t thread[3];
};

}  // namespace anywarp::gpu_abi
