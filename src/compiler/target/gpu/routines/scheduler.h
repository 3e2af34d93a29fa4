#pragma once

#include <cstdint>

// What thread mode's kernels and their scheduler agree on.
namespace anywarp::gpu::scheduler {

// Each wait has a key, a value and an operand.
enum class State : uint32_t {
  Running,
  Exited,
  Deadlocked,
  Yielding,
  AtBarrier,   // the value is its vote
  AtExchange,  // the members, the lane's value, and the lane to read or kBallot
  AtSite,      // of an activemask; the key is its number in program order
  AtNamed,     // the barrier, its vote, and twice the thread count plus 1 if it waits
  BehindNamed,
};

inline constexpr uint32_t kBallot = 32;

// Bits for the waits that a kernel has.
constexpr uint32_t feature(State state) { return 1U << static_cast<uint32_t>(state); }

inline constexpr uint32_t kNamedBarrierWords = 160;

constexpr uint32_t shared_words(uint32_t invocations) { return kNamedBarrierWords + 3 * invocations; }

}  // namespace anywarp::gpu::scheduler
