#pragma once

#include "compiler/target/cpu/cpu_model.h"
#include "contract/compile_protocol.h"

namespace anywarp {

// The whole compiler: from PTX to a GPU's code, or else to a shared object for `model`. Throws Error.
CompiledKernel compile_kernel(const CompileRequest& request, const cpu::CpuModel& model);

}  // namespace anywarp
