#pragma once

#include "runtime/check/checker.h"

namespace anywarp::check {

// Wraps a CPU device, so that the checker has its memory and sees its commands.
std::unique_ptr<runtime::Device> make_checked(Checker& checker, std::unique_ptr<runtime::Device> device);

}  // namespace anywarp::check
