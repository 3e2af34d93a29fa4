#pragma once

namespace llvm {
class Module;
}

namespace anywarp {

// For a target that can flush subnormal inputs and results only for a whole kernel, in floats and doubles
// alike. If all the module's arithmetic is .ftz, as with --use_fast_math, this removes the flushes around it
// and returns true; the kernel must then run in that mode. It must run before the device library is linked.
bool flush_in_hardware(llvm::Module& module);

}  // namespace anywarp
