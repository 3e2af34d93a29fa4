#pragma once

#include "compiler/target/cpu/machine.h"
#include "contract/compile_protocol.h"

namespace anywarp::cpu {

// Turns the kernel into a cpu_abi::ThreadEntry. The control flow stays as it is: whatever involves other
// threads is a call to the fiber scheduler.
void build_thread_mode(llvm::Module& module, const CompileOptions& options, const Machine& machine,
                       const KernelMetadata& metadata);

}  // namespace anywarp::cpu
