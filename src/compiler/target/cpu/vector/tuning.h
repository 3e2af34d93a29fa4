#pragma once

#include "compiler/target/cpu/machine.h"
#include "compiler/target/cpu/vector/shape_analysis.h"

// Choices that affect only speed.
namespace anywarp::cpu {

// The number of lanes, at most `widest`, that should run the kernel fastest. `shapes` is for `widest` lanes.
unsigned choose_lanes(const ControlFlow& flow, const ShapeAnalysis& shapes, const SimdUnit& simd,
                      unsigned widest);

// Whether the loop steps through memory by a whole block or grid. Taking its iterations in turns with the
// block's other groups then touches memory in order.
bool strides_over_block(const llvm::Loop& loop, const ShapeAnalysis& shapes, unsigned block_threads);

}  // namespace anywarp::cpu
