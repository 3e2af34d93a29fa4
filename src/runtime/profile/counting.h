#pragma once

#include "runtime/device/cpu/watcher.h"

namespace anywarp::runtime {

// For a launch on the CPU. It writes the counts of each line to the journal when it is destroyed. Null if the
// kernel has no probes for that.
std::shared_ptr<LaunchWatch> count_launch(const Launch& launch);

}  // namespace anywarp::runtime
