#pragma once

#include "compiler/target/cpu/vector/control_flow.h"

namespace anywarp::cpu {

// The loops that may run until another thread writes memory: those whose exit depends on a volatile or atomic
// read of a fixed address. Loops that make progress by themselves, such as a compare-and-swap retry or taking
// work from a counter, are not among them.
llvm::SmallVector<const llvm::Loop*> find_polling_loops(const ControlFlow& flow);

}  // namespace anywarp::cpu
