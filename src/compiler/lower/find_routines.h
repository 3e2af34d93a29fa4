#pragma once

#include "compiler/lower/program.h"

namespace anywarp::lower {

// Parses the kernel and everything that it can call into the program's routines, and fills in the callees.
void find_routines(Program& program, const ptx::Function& kernel);

}  // namespace anywarp::lower
