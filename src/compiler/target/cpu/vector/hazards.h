#pragma once

#include <optional>
#include <string>

#include "compiler/target/cpu/vector/polling_loops.h"
#include "compiler/target/cpu/vector/shape_analysis.h"

namespace anywarp::cpu {

// Lanes that have parted run one after the other, each to the point where they meet again. This finds a place
// where some would have to wait for others of their group on the way, and describes it for the user.
std::optional<std::string> find_hazard(const ControlFlow& flow, const ShapeAnalysis& shapes,
                                       llvm::ArrayRef<PollingLoop> polling_loops);

}  // namespace anywarp::cpu
