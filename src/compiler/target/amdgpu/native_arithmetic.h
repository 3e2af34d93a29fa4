#pragma once

#include "contract/amd_target.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace anywarp::amd {

// Whether it is a library operation that use_native_arithmetic wants to see as a call.
bool may_be_native(const llvm::Function& function);

// Replaces the calls of library operations that the chip has instructions for.
void use_native_arithmetic(llvm::Module& module, const Chip& chip, bool flushes_subnormals);

}  // namespace anywarp::amd
