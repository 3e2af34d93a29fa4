#pragma once

#include "compiler/target/gpu/kernel.h"
#include "contract/gpu_abi.h"

namespace anywarp::gpu {

// Until a target places it, the whole launch record is in the Parameter space, with its header below address
// 0.

// An element of a field that is an array.
llvm::Value* read_header(llvm::IRBuilderBase& builder, uint32_t (gpu_abi::LaunchHeader::*field)[3],
                         unsigned index);
llvm::Value* read_header(llvm::IRBuilderBase& builder, uint32_t gpu_abi::LaunchHeader::* field);
llvm::Value* read_header(llvm::IRBuilderBase& builder, uint64_t gpu_abi::LaunchHeader::* field);
llvm::Value* read_variable_address(llvm::IRBuilderBase& builder, size_t index);
// The global address of the parameters.
llvm::Value* read_parameters_address(llvm::IRBuilderBase& builder);

size_t record_bytes(const Kernel& kernel);

}  // namespace anywarp::gpu
