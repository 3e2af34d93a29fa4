#pragma once

#include "compiler/lower/program.h"

namespace llvm {
class DIBuilder;
}  // namespace llvm

namespace anywarp::lower {

// Gives the routine's function its body. Every routine of the program must have its function already.
void lower_function(Program& program, Routine& routine, llvm::DIBuilder& debug_info);

}  // namespace anywarp::lower
