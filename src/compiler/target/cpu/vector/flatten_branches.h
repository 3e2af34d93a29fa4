#pragma once

#include "compiler/target/cpu/vector/shape_analysis.h"

namespace anywarp::cpu {

// Turns branches on the lanes' data into selects, where both sides are short and pure. Running both costs
// less than testing masks, and needs no masked copy. The loops keep their form, but both analyses are spoilt.
void flatten_branches(const ControlFlow& flow, const ShapeAnalysis& shapes);

}  // namespace anywarp::cpu
