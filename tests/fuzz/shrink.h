#pragma once

#include <functional>
#include <string>

#include "kernel.h"

namespace anywarp::fuzz {

// Removes statements from a kernel for as long as `still_fails` accepts the remaining text.
Kernel shrink(Kernel kernel, const std::function<bool(const std::string&)>& still_fails);

}  // namespace anywarp::fuzz
