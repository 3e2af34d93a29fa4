#pragma once

#include "compiler/target/cpu/machine.h"
#include "compiler/target/cpu/vector/shape_analysis.h"

// Choices that affect only speed.
namespace anywarp::cpu {

// The most lanes that are worth running at once. Several registers for each value hide latency and share the
// scalar work, which outweighs the spills that they cause.
unsigned useful_lanes(const llvm::Function& kernel, const SimdUnit& simd);

// The most lanes for which the values that loops carry still fit in registers.
unsigned lanes_within_registers(const ControlFlow& flow, const ShapeAnalysis& shapes, const SimdUnit& simd);

// How many sums a tiled product should work on together: half the registers' worth.
unsigned accumulators_at_once(const SimdUnit& simd, unsigned lanes);

// Whether the kernel spends its time in loops where each thread walks through its own data and does little
// with it. Lanes would then only gather, and wait for the longest walk.
bool is_faster_without_lanes(const ControlFlow& flow, const ShapeAnalysis& shapes);

// How far a loop steps through memory. If that is a whole block or grid, taking its iterations in turns with
// the block's other groups touches memory in order. A step that is not constant counts as the grid's.
enum class Stride { Block, Grid, Other };
Stride stride_of(const llvm::Loop& loop, const ShapeAnalysis& shapes, unsigned block_threads);

// Whether the code between a branch and its meeting point is as fast with masks, and too long to compile
// twice.
bool masks_cost_little(const llvm::BasicBlock& branch, const ControlFlow& flow, const ShapeAnalysis& shapes,
                       const SimdUnit& simd);

// Long accesses in fewer loops than this should become calls, to save compile time.
unsigned depth_for_inline_accesses(const ControlFlow& flow);

}  // namespace anywarp::cpu
