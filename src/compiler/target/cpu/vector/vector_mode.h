#pragma once

#include <memory>

#include "compiler/target/cpu/machine.h"
#include "contract/compile_protocol.h"

namespace anywarp::cpu {

// Builds a module whose kernel is a cpu_abi::VectorEntry, and completes the metadata. If the kernel cannot
// safely run with its threads as SIMD lanes, it returns null and sets metadata.mode_reason.
std::unique_ptr<llvm::Module> build_vector_mode(llvm::Module& module, const CompileOptions& options,
                                                const Machine& machine, KernelMetadata& metadata);

}  // namespace anywarp::cpu
