#pragma once

#include "compiler/target/cpu/vector/lane_values.h"

namespace anywarp::cpu {

// Scalar code for whether a guarded instruction's shape holds: its inputs' shapes do, and so does its Guard.
llvm::Value* emit_guard(LaneBuilder& builder, LaneValues& values, llvm::Instruction& instruction);

}  // namespace anywarp::cpu
