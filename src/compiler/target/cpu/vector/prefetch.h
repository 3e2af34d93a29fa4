#pragma once

#include "compiler/target/cpu/vector/group_layout.h"
#include "compiler/target/cpu/vector/shape_analysis.h"

namespace anywarp::cpu {

// A GPU hides memory's latency behind other warps. A processor's prefetcher does so for a few steady streams,
// but not for the many rows of a tile or the jumps of a grid-stride loop. So a global access also asks for
// what it will touch in a later block or iteration. That address is a guess, which cannot fault. Returns
// whether it added any, which spoils the shapes.
bool add_prefetches(const ControlFlow& flow, const ShapeAnalysis& shapes, const GroupLayout& layout);

// Such a call has an i64 address, and concerns lane 0 alone.
bool is_prefetch(const llvm::Instruction& instruction);

}  // namespace anywarp::cpu
