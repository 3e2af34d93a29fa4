#pragma once

#include <cstdint>
#include <string>
#include <vector>

// How a kernel for the CPU tells a tool what it does. The code calls a site's cpu_abi::Probe with up to
// three operands. BlockContext::probe_words is memory that the two share.
namespace anywarp {

enum class Instrumentation {
  None,
  Bounds,  // in either mode. The others are for thread mode.
  Checks,
  Counts,
  Debugger,  // no probes: unoptimised code that describes its variables
};

namespace probes {

// Addresses are generic, unless the kind says otherwise.
enum class SiteKind : uint8_t {
  // Checks: (address, object, bits to store) returns the address to use. The thread's word gets the value's
  // tag.
  // Counts: (the lanes that are here), whose words hold their addresses.
  Load,
  Store,
  Atomic,
  // Bounds: (address in the site's space, object), when that minus word 2N is not below word 2N + 1, or is
  // misaligned. N is the site's number. The next `count` sites are accesses at their displacements.
  Range,
  // The rest are for Checks, but for the last two.
  Acquire,  // (address), after an atomic or volatile read
  Fence,
  Tag,         // (address, tag), after a store of a value that has one
  Use,         // (tag of an undefined value)
  Print,       // (format, arguments)
  Barrier,     // before one for the whole block
  Collective,  // (members, source lane or kNoLane, tag), before a warp operation. The thread's word gets the
               // tag.
  Rejoin,      // threads here can no longer reach the sites whose `partner` this is, and have work left
  CommitCopies,
  AwaitCopies,  // all but the last `count` groups of cp.async; with kAllCopies, those in no group too
  Arithmetic,   // of `count` floating-point operations
  Branch,       // (the lanes that are here), whose words hold their conditions
};

enum class Space : uint8_t { Generic, Global, Shared, Constant, Local, Parameter };

inline constexpr uint32_t kNoSite = UINT32_MAX;
inline constexpr uint32_t kAllCopies = UINT32_MAX;
inline constexpr uint32_t kNoLane = 32;

struct Site {
  SiteKind kind = SiteKind::Load;
  uint32_t file = 0;
  uint32_t line = 0;
  Space space = Space::Generic;
  uint32_t bytes = 0;
  uint32_t alignment = 1;
  uint32_t vector_bytes = 0;  // of the instruction that an access is a part of
  int32_t displacement = 0;
  uint32_t count = 0;
  uint32_t partner = kNoSite;
  bool is_strong = false;     // atomic or volatile
  bool is_for_block = false;  // its scope
  bool releases = false;      // it has a fence of its own
  bool is_used = false;       // its result
  bool is_exchange = false;   // an atomic that writes what it is given
  bool is_async = false;      // a store of cp.async
  bool is_aligned = false;    // a barrier at which all threads must be together
  bool is_for_doubles = false;
};

// A variable that addresses are derived from.
struct Object {
  std::string name;
  Space space = Space::Shared;
  uint64_t bytes = 0;  // 0 for dynamic shared memory
};

// A tag is 0, or has an address in its low bits and a number above. If it is positive, the value points into
// the object of that number minus 1, which starts at the address. If it is negative, the value is undefined,
// and came from the address by way of that site.
inline constexpr unsigned kTagShift = 48;
inline constexpr uint64_t kUndefinedTag = uint64_t{1} << 63;
inline constexpr uint32_t kMaxTagNumber = (1 << 15) - 1;

struct Table {
  Instrumentation instrumentation = Instrumentation::None;
  std::vector<std::string> files;
  std::vector<Site> sites;
  std::vector<Object> objects;
  bool may_wait = false;  // a loop depends on what an atomic or volatile access reads
};

}  // namespace probes
}  // namespace anywarp
