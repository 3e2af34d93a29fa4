#pragma once

#include "runtime/device/cpu/heap.h"
#include "runtime/device/virtual_memory.h"

namespace anywarp::runtime::cpu {

// Its pages count against the heap's capacity. The heap must outlive it, and it must outlive its pages.
std::unique_ptr<VirtualMemory> make_virtual_memory(Heap& heap);

}  // namespace anywarp::runtime::cpu
