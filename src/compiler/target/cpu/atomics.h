#pragma once

#include <llvm/IR/IRBuilder.h>

// Emits one thread's atomics on host pointers. For a loop, the builder must be at the end of an unfinished
// block.
namespace anywarp::cpu {

// What `atomic`, an atomicrmw or cmpxchg, leaves in memory. `operands` are those after the pointer.
llvm::Value* updated_value(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, llvm::Value* old,
                           llvm::ArrayRef<llvm::Value*> operands);

// Replaces the value at `pointer` by update(value), as indivisibly as `atomic` needs, and returns the old
// value. `update` may run more than once.
llvm::Value* emit_update(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, llvm::Value* pointer,
                         llvm::function_ref<llvm::Value*(llvm::Value*)> update);

bool needs_loop(const llvm::Instruction& atomic);
// Performs `atomic`, and returns the old value.
llvm::Value* emit_atomic(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, llvm::Value* pointer,
                         llvm::ArrayRef<llvm::Value*> operands);

// The result of `atomic`, as a scalar or for all lanes: cmpxchg pairs the old value with its success.
llvm::Value* atomic_result(llvm::IRBuilderBase& builder, const llvm::Instruction& atomic, llvm::Value* old,
                           llvm::Value* first_operand);

}  // namespace anywarp::cpu
