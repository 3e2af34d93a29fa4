#pragma once

#include <optional>

#include "tools/bench/run.h"
#include "tools/commands.h"

namespace anywarp::bench {

// Runs the program in measure/, and follows the power meanwhile. Only a job's first rank gets the run.
// Throws Error.
std::optional<Run> measure(const BenchOptions& options);

}  // namespace anywarp::bench
