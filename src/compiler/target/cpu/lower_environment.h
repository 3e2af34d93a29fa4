#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>

#include "contract/compile_protocol.h"

namespace anywarp::cpu {

// What a mode tells a function about the thread that runs it. All are computed in the entry block.
struct Environment {
  llvm::Value* context = nullptr;  // the address of the cpu_abi::BlockContext
  llvm::Value* block_x = nullptr;
  llvm::Value* linear_id = nullptr;
  std::array<llvm::Value*, 3> block_size = {};
  std::array<llvm::Value*, 3> thread_id = {};
  llvm::Value* local_base = nullptr;  // the host address of offset 0 in the Local space
  llvm::Value* local_bytes = nullptr;
};

// Constants for the extents that the kernel is specialised on, and loads for the others.
std::array<llvm::Value*, 3> read_block_size(llvm::IRBuilderBase& builder, llvm::Value* context,
                                            const CompileOptions& options);

// Splits a thread's linear index into x, y and z.
std::array<llvm::Value*, 3> split_linear_id(llvm::IRBuilderBase& builder, llvm::Value* linear_id,
                                            const std::array<llvm::Value*, 3>& block_size);

// Replaces the pure intrinsics, module variables and address space casts with integer arithmetic and loads.
// Fences that order only a block's accesses stop binding the processor, as a block runs on one core.
void lower_environment(llvm::Function& function, const Environment& environment,
                       const KernelMetadata& metadata);

}  // namespace anywarp::cpu
