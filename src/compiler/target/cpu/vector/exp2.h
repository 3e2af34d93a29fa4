#pragma once

#include "compiler/target/cpu/vector/lane_builder.h"

// Shorter forms of ex2.approx, through which NVIDIA's expf, tanhf and powf all go. They give the library's
// results.
namespace anywarp::cpu {

// For AVX-512.
llvm::Value* exp2_by_scaling(LaneBuilder& builder, llvm::ArrayRef<llvm::Value*> vectors);

// For other units. With .ftz no result is subnormal, so adding to the exponent's bits is enough.
void simplify_flushed_exp2(llvm::Function& kernel);

}  // namespace anywarp::cpu
