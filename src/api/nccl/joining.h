#pragma once

#include "api/nccl/communicator.h"

// Making communicators.
namespace anywarp::nccl {

void init_rank(ncclComm_t* result, int ranks, const ncclUniqueId& id, int rank);
void init_all(ncclComm_t* results, int count, const int* devices);
void split(const Handle& parent, int color, int key, ncclComm_t* result, library::Unused config);

}  // namespace anywarp::nccl
