#pragma once

#include "contract/gpu_abi.h"
#include "runtime/device/device.h"

// What the GPU devices share of preparing a launch. contract/gpu_abi.h has the formats.
namespace anywarp::runtime {

// Drivers count a dispatch's workgroups in 32 bits.
inline constexpr uint64_t kMaxWorkgroups = 1 << 30;

// As a launch that is cooperative, or counts its blocks, must find them.
struct GridCounters {
  uint32_t grid_workspace[2] = {8, 0};  // its size, and the grid's barrier
  uint32_t blocks = 0;
};

struct HeapLayout {
  size_t block_bytes;
  size_t record_bytes;  // these follow, and start as zeros
};
HeapLayout heap_layout(size_t capacity);

// Leaves the header zero.
void write_record(std::vector<std::byte>& record, const Launch& launch, const KernelBindings& bindings);
// Without the addresses of the device's own memory.
gpu_abi::LaunchHeader start_header(const Launch& launch, const KernelBindings& bindings, uint32_t processors);

uint64_t scratch_budget(uint64_t memory_bytes);
// How many workgroups with `each` bytes of scratch to run at once.
uint64_t workgroups_within(const Launch& launch, uint64_t budget, uint64_t each);

// The largest part of the grid for one dispatch, such that dispatches go through the blocks in ascending
// order.
Extent part_of(const Extent& grid, const Extent& limit, uint64_t workgroups);
// Calls `dispatch` with the header set to each part in turn.
void for_each_part(gpu_abi::LaunchHeader& header, const Extent& part,
                   const std::function<void(bool is_first)>& dispatch);

}  // namespace anywarp::runtime
