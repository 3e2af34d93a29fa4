#pragma once

#include "compiler/target/gpu/kernel.h"
#include "compiler/target/gpu/structured_builder.h"

namespace anywarp::gpu {

// Rebuilds the kernel, whose loops must be normalised, as structured control flow, and lowers its
// collectives. Each block gets a flag that says whether the thread runs it next, and most flags fold into
// plain branches.
//
// A GPU wants all invocations of a scope at a collective together. Where threads may disagree on reaching
// one, all invocations go there, with the code around it under their flags, and a loop repeats until a vote
// finds no flag set. The result has variables, and its control flow must not be changed again.
Constructs structurise(const Kernel& kernel);

// Whether that can take a vote of the workgroup.
bool needs_counters(const Kernel& kernel);

}  // namespace anywarp::gpu
