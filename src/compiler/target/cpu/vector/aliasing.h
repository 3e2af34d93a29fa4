#pragma once

#include "compiler/target/cpu/vector/shape_analysis.h"

// Which writes a read can see. This decides only whether lanes are waiting for each other, never whether
// accesses may be reordered.
namespace anywarp::cpu {

// Different pointer parameters are taken for different arrays.
bool may_read_from(const llvm::Instruction& read, const llvm::Instruction& write);

// Whether no lane's read can see another lane's write, because each keeps to its own column of a table.
bool lanes_keep_apart(const llvm::Instruction& read, const llvm::Instruction& write,
                      const ShapeAnalysis& shapes);

}  // namespace anywarp::cpu
