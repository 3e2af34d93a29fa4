#pragma once

#include "compiler/target/gpu/kernel.h"

namespace anywarp::gpu {

// Leaves no variable, cast between spaces or generic access: each access then has an integer address in one
// space. A generic address is a global one, or a shared or local offset with a tag in its high word. An
// access tests the tag only if it could be in several spaces.
void resolve_addresses(Kernel& kernel);

// Turns each getelementptr into integer arithmetic.
void expand_pointer_arithmetic(llvm::Function& kernel);

}  // namespace anywarp::gpu
