#pragma once

#include <string>

#include "contract/amd_target.h"

namespace anywarp::amd {

// Reads the notes of a linked code object with one kernel.
Resources read_resources(const std::string& code_object);

}  // namespace anywarp::amd
