#pragma once

#include "compiler/target/gpu/kernel.h"

namespace anywarp::amd {

// Gives atomics and fences AMD's scopes, and lets LLVM use the atomics that work only on the device's own
// memory unless the kernel may meet the host's.
void lower_atomics(gpu::Kernel& kernel, bool meets_host_memory);

// Moves the kernel's code to the entry that it returns, whose argument is the launch record. Shared memory
// becomes LDS, and local memory one private array. The kernel's own function is erased.
llvm::Function& lower_memory(gpu::Kernel& kernel);

// Turns the constant term of each address into pointer arithmetic, where LLVM can merge neighbouring
// accesses.
void expose_offsets(llvm::Function& entry);

}  // namespace anywarp::amd
