#pragma once

#include <array>
#include <cstdint>
#include <string>

// The records of `anywarp profile`'s journal.
namespace anywarp::trace {

enum class Kind : uint32_t {
  // On the thread that `track` names.
  Call,
  Compile,
  // NVTX. `id` is the domain, or the range that starts or ends.
  Push,
  Pop,
  Start,
  End,
  Mark,
  // On the stream that `track` names, or 0 for a legacy stream. Each is written twice with one `id`: when it
  // is
  // queued, and with its times when it is over.
  Kernel,    // values: the grid, then the block
  Transfer,  // values: the bytes
  Library,
  // The text is a kernel, a NUL and a file; `id` is the line, and the values are the Counters of one launch.
  Counts,
};

enum Counter {
  kOperations,
  kDoubleOperations,
  kBytesRead,
  kBytesWritten,
  kSectors,
  kLeastSectors,
  kSharedAccesses,
  kBankConflicts,
  kBranches,
  kDivergentBranches,
  kDistinctBytes,  // of the whole launch, at line 0
  kCounters,
};

struct Fields {
  Kind kind = Kind::Call;
  uint32_t process = 0;
  uint32_t device = 0;
  uint32_t has_own_clock = 0;  // `start` and `end` are on the device's
  uint64_t track = 0;
  uint64_t id = 0;
  uint64_t queued = 0;  // in nanoseconds, like the next two
  uint64_t start = 0;
  uint64_t end = 0;
  std::array<uint64_t, kCounters> values = {};
};

struct Event : Fields {
  std::string text;
};

bool is_on();
uint64_t now();
void write(Fields fields, std::string_view text);
// From `start` until now, on the calling thread.
void write_for_thread(Kind kind, std::string_view text, uint64_t start, uint64_t id = 0);
// Throws Error if it is too short.
Event decode(std::string_view record);

}  // namespace anywarp::trace
