#pragma once

#include "tools/inspect/destination.h"

namespace anywarp::inspect {

// Mesa's Vulkan driver for AMD's GPUs, made to compile for one that need not be there. The name is
// "radv:CHIP", and may end in ":32" or ":64" for the size of a wave. This changes the process's environment.
std::unique_ptr<Destination> open_radv(const std::string& name, bool lists_assembly);

}  // namespace anywarp::inspect
