#pragma once

#include "compiler/target/cpu/vector/shape_analysis.h"
#include "contract/compile_protocol.h"

namespace anywarp::cpu {

// The lines where lanes cannot work as one, for `anywarp inspect`. Those in the deepest loops come first.
std::vector<SlowSpot> find_slow_spots(const ControlFlow& flow, const ShapeAnalysis& shapes);

}  // namespace anywarp::cpu
