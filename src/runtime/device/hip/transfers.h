#pragma once

#include "runtime/device/hip/allocator.h"

namespace anywarp::runtime::hip {

// Whether HIP only queues the copy. It makes one with pageable memory, or within the host, on the calling
// thread.
bool is_asynchronous(const Allocator& allocator, const Copy& copy);

void issue_copy(const Gpu& gpu, const Copy& copy, void* stream);
// For a copy that is not asynchronous, on a stream that has no work. It is over on return.
void run_copy(const Gpu& gpu, const Allocator& allocator, const Copy& copy, void* stream);
void issue_fill(const Gpu& gpu, const Fill& fill, void* stream);

}  // namespace anywarp::runtime::hip
