#pragma once

namespace llvm {
class Module;
}

namespace anywarp::cc {

// clang has no managed variables in CUDA, so __managed__ declares a device variable in a special section.
// This gives it the attribute in device code. Host code gets to reach it through a pointer that the runtime
// sets.
void implement_managed_variables(llvm::Module& module);

}  // namespace anywarp::cc
