#pragma once

#include <memory>

#include "api/nccl/engine.h"

namespace anywarp::nccl {

// The engine for ranks in one process, which read and write each other's buffers. The ranks that give one
// `name` meet; each must call this once.
std::unique_ptr<Engine> join_locally(const std::string& name, int rank, int ranks,
                                     std::chrono::milliseconds timeout);

}  // namespace anywarp::nccl
