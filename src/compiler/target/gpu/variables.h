#pragma once

#include <llvm/IR/IRBuilder.h>

namespace anywarp::gpu {

// An alloca in the entry block. With `reset`, it is given `initial` before that instruction.
llvm::AllocaInst* new_variable(llvm::Function& kernel, llvm::Value* initial, llvm::Instruction* reset);

// After a change of control flow, passes each value through a variable to the uses that it does not dominate.
// `reset_of` may name a place where the variable's old value is dead, so that it is not kept round a loop.
void demote_undominated_values(llvm::Function& kernel,
                               llvm::function_ref<llvm::Instruction*(const llvm::Instruction&)> reset_of);

}  // namespace anywarp::gpu
