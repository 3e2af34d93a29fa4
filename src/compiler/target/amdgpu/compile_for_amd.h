#pragma once

#include "contract/compile_protocol.h"

namespace llvm {
class Module;
}

namespace anywarp::amd {

// From per-thread IR, as it comes from the PTX, to a code object that follows contract/amd_target.h.
CompiledKernel compile_for_amd(llvm::Module& module, const CompileOptions& options, const Options& variant);

}  // namespace anywarp::amd
