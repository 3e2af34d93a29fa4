#pragma once

#include <cuda_runtime_api.h>

namespace anywarp::cudart {

// The part of a variable that a copy names. `usual` is the direction when the other side is on the host.
void* part_of(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind, cudaMemcpyKind usual);

}  // namespace anywarp::cudart
