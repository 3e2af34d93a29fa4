#pragma once

#include <string>

#include "workload.h"

namespace anywarp::bench {

// Says how two runtimes' results for one of the workload's arrays differ. Empty when they agree.
std::string describe_difference(const Workload& workload, ArrayId array, const std::string& got,
                                const std::string& reference);

}  // namespace anywarp::bench
