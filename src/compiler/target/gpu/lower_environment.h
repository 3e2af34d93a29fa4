#pragma once

#include "compiler/target/gpu/kernel.h"

namespace anywarp::gpu {

// Refuses what no GPU device can do, or this one cannot.
void check_support(const Kernel& kernel);

// Lowers the pure intrinsics and the clock, but for IsInSpace, BlockId and LinearThreadId.
void lower_environment(Kernel& kernel);
llvm::Value* thread_id(const Kernel& kernel, llvm::IRBuilderBase& builder, unsigned dimension);

// The workgroup's index in its dispatch.
llvm::Value* workgroup_index(llvm::IRBuilderBase& builder);

// Once the mode is chosen, or their loops would be taken for waits.
void lower_heap_calls(Kernel& kernel);
// Once shared memory is placed.
void lower_block_ids(Kernel& kernel);
// Once no analysis is left to run.
void lower_linear_ids(Kernel& kernel);

}  // namespace anywarp::gpu
