#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/KnownBits.h>

#include <algorithm>
#include <cstdint>

namespace anywarp::cpu {

// How far a shape can be trusted, from best to worst.
enum class Certainty {
  Exact,
  Likely,   // unless an index wraps
  Guessed,  // for most groups, in typical use: i / n, a clamp, a bounds check
  None,     // the lanes are unrelated
};

// What an instruction must check at run time for its shape to hold, given that its operands' shapes do.
enum class Guard {
  None,
  NoWrap,         // no operand's lanes wrap around
  Endpoints,      // that, and the lowest and highest lanes' results lie as far apart as the shape says
  Misses,         // an equality is false in every lane
  BitsUntouched,  // a bitwise operation treats alike all the bits in which the lanes differ
  PicksTrue,      // a select takes its first value
  PicksFalse,
  Observed,  // a phi arrives as a vector, whose running lanes are compared with the shape
};

// How a value differs between the lanes of a group: each has lane 0's value plus a constant offset, modulo
// its width. This holds for idle lanes too, as if they had computed it.
struct LaneShape {
  Certainty certainty = Certainty::None;
  Guard guard = Guard::None;
  bool is_signed = false;                 // for NoWrap and Endpoints
  bool follows_join = false;              // it rests on a guard that is Observed
  unsigned depth = 0;                     // instructions between this one and exact values
  llvm::SmallVector<int64_t, 0> offsets;  // empty when all are 0
  llvm::KnownBits first;                  // of lane 0, for integers; true whether or not the guards hold

  bool is_varying() const { return certainty == Certainty::None; }
  bool is_exact() const { return certainty == Certainty::Exact; }
  bool is_guarded() const { return !is_exact() && !is_varying(); }
  // All lanes are equal, if the shape holds.
  bool is_flat() const { return !is_varying() && offsets.empty(); }
  bool is_uniform() const { return is_exact() && offsets.empty(); }
  bool is_constant() const { return is_exact() && first.getBitWidth() != 0 && first.isConstant(); }

  int64_t offset(unsigned lane) const { return offsets.empty() ? 0 : offsets[lane]; }
  int64_t lowest() const { return offsets.empty() ? 0 : std::ranges::min(offsets); }
  int64_t highest() const { return offsets.empty() ? 0 : std::ranges::max(offsets); }
  uint64_t spread() const { return static_cast<uint64_t>(highest()) - static_cast<uint64_t>(lowest()); }

  // The step from each lane to the next, or 0 if there is no one step.
  int64_t stride() const {
    const auto step = static_cast<uint64_t>(offset(1));
    for (size_t lane = 0; lane < offsets.size(); ++lane) {
      if (static_cast<uint64_t>(offsets[lane]) != lane * step) return 0;
    }
    return offset(1);
  }

  // The number of low bits that all lanes have in common.
  unsigned shared_low_bits() const {
    uint64_t any = 0;
    for (const int64_t offset : offsets) any |= offset;
    return llvm::countr_zero(any);
  }
};

}  // namespace anywarp::cpu
