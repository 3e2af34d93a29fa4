#pragma once

#include "runtime/context.h"

namespace anywarp::runtime {

// Submits a command for `anywarp profile`: between two timed marks, or with a watch that counts. Returns the
// last ticket. `stream` is its id, or 0 for a legacy stream.
uint64_t submit_for_profile(Queue& queue, Command command, const Context& context, uint64_t stream,
                            const AllocationMap& allocations);

}  // namespace anywarp::runtime
