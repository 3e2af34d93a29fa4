#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/intrinsics.h"
#include "contract/cpu_abi.h"

// Emits uses of the structures in contract/cpu_abi.h. Their addresses, like all others, are integers.
namespace anywarp::cpu {

// Loads a field that does not change while the kernel's entry point runs.
llvm::Value* read_field(llvm::IRBuilderBase& builder, llvm::Value* structure, size_t offset, unsigned bits);

// The host address of offset 0 in the Shared, Constant or Parameter space.
llvm::Value* read_space_base(llvm::IRBuilderBase& builder, llvm::Value* context, unsigned space);

// Calls the member of cpu_abi::Services at `offset`.
llvm::CallInst* call_service(llvm::IRBuilderBase& builder, llvm::Value* context, size_t offset,
                             llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands);

// Performs an intrinsic that is a service in both modes, for the thread with the linear index `thread`.
llvm::CallInst* call_service_for(llvm::IRBuilderBase& builder, llvm::Value* context, ir::Intrinsic intrinsic,
                                 llvm::Value* thread, llvm::ArrayRef<llvm::Value*> operands);

// Gives every function of the module more parameters at the end, which each passes on to those that it calls.
void append_parameters(llvm::Module& module, llvm::ArrayRef<llvm::Type*> types);

}  // namespace anywarp::cpu
