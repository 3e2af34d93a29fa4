#pragma once

#include <llvm/IR/IRBuilder.h>

namespace anywarp::cpu {

// Gives the kernel's local variables their offsets in the Local space, with the lanes' copies interleaved
// where that is possible. The builder is at the kernel's start. Returns the size of one thread's frame.
uint32_t place_local_variables(llvm::IRBuilderBase& builder, llvm::Value* group, llvm::Value* lane,
                               unsigned lanes);

}  // namespace anywarp::cpu
