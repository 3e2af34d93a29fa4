#pragma once

namespace anywarp {

// The last operand of a library operation that rounds. It is a constant, so inlining leaves one mode's code.
enum class RoundingMode : unsigned {
  Nearest,
  TowardZero,
  Down,
  Up,
  // Sets the lowest bit of an inexact result, so that rounding it again to a shorter format is still correct.
  Odd,
};

}  // namespace anywarp
