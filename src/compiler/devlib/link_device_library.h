#pragma once

namespace llvm {
class Module;
}

namespace anywarp {

// Gives each library operation (ir::kLibraryPrefix) that the module declares its portable definition, with
// internal linkage. A target that has something better replaces those calls first.
void link_device_library(llvm::Module& module);

}  // namespace anywarp
