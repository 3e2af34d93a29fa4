#pragma once

#include "compiler/target/cpu/vector/shape_analysis.h"

namespace anywarp::cpu {

// Idle lanes compute too, and may break what LLVM proved of the running ones. This drops such promises, after
// using them to restore the sums and sign extensions that shapes follow best.
void drop_assumptions(llvm::Function& kernel);

// Rewrites each p = phi(start, p + step) that differs between lanes, but has a uniform step, as start plus a
// uniform phi. The loop then carries a scalar, and the start's shape need not pass through a phi.
void split_inductions(const ControlFlow& flow, const ShapeAnalysis& shapes);

// What an integer header phi gains in each iteration, as terms of a sum. Empty if it is no such induction.
llvm::SmallVector<llvm::Value*, 4> induction_steps(const llvm::PHINode& phi, const llvm::Loop& loop,
                                                   const ShapeAnalysis& shapes);

}  // namespace anywarp::cpu
