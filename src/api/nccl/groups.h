#pragma once

#include <functional>

#include "api/nccl/communicator.h"

// A thread's calls wait for the end of its outermost group. A call outside one is a group of its own.
namespace anywarp::nccl {

void start_group();
void end_group();

// `reduction` is as the program gave it.
void issue(const Handle& communicator, CUstream stream, Operation operation, ncclRedOp_t reduction = ncclSum);
// For what waits for other ranks on the host. A group's tasks run at once, each on a thread.
void issue_on_host(std::function<void()> task);

}  // namespace anywarp::nccl
