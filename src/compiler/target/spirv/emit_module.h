#pragma once

#include "compiler/target/spirv/kernel.h"

namespace anywarp::spirv {

// The SPIR-V of a structured kernel that has no variables left.
std::string emit_module(const Kernel& kernel, const Constructs& constructs);

}  // namespace anywarp::spirv
