#pragma once

#include "contract/probes.h"

namespace llvm {
class Function;
}

// One pass for each kind of instrumentation. Each runs before shared variables get their offsets.
namespace anywarp::probes {

// Checks each set of neighbouring accesses against the bounds that it met last, with no call while they hold.
// After inlining, like the next.
void probe_bounds(llvm::Function& function, Table& table);

// Announces each access, fence, barrier and warp operation, and each use of an undefined value.
void probe_checks(llvm::Function& function, Table& table);

// Announces each instruction's accesses, a warp at a time. Before any pass that could remove one.
void probe_counts(llvm::Function& function, Table& table);

}  // namespace anywarp::probes
