#pragma once

#include "compiler/target/cpu/vector/cut_at_waits.h"
#include "compiler/target/cpu/vector/group_layout.h"

namespace anywarp::cpu {

// Replaces the group's function with a cpu_abi::VectorEntry that runs the groups of each block in turn, and
// lets them past a barrier when none can go on otherwise. Their frames start `frames_offset` bytes into the
// scratch memory.
void schedule_groups(llvm::Function& group, const GroupLayout& layout, const GroupStates& states,
                     uint64_t frames_offset);

}  // namespace anywarp::cpu
