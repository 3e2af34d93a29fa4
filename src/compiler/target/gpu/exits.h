#pragma once

#include <llvm/IR/IRBuilder.h>

namespace anywarp::gpu {

// The kernel's one block that does nothing but return. This makes it so, if need be.
llvm::BasicBlock* exit_block(llvm::Function& kernel);

// Splits the builder's block, to branch to a block that has no phis if the condition holds.
void leave_if(llvm::IRBuilderBase& builder, llvm::Value* condition, llvm::BasicBlock* target);

}  // namespace anywarp::gpu
