#pragma once

#include "contract/compile_protocol.h"

namespace llvm {
class Module;
}

namespace anywarp::spirv {

// From per-thread IR, as it comes from the PTX, to a shader that follows contract/gpu_abi.h.
CompiledKernel compile_for_vulkan(llvm::Module& module, const CompileOptions& options,
                                  const vulkan::Options& variant);

}  // namespace anywarp::spirv
