#pragma once

#include "runtime/check/checker.h"

namespace anywarp::check {

// Checks and records the accesses of a copy, a fill or tasks, and returns whether it can run. Passes other
// commands.
bool check_transfer(Checker& checker, const std::shared_ptr<Operation>& operation,
                    const runtime::Command& command);

}  // namespace anywarp::check
