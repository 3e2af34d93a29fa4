#include "runtime/device/launch_record.h"

#include <algorithm>
#include <atomic>
#include <span>

namespace anywarp::runtime {
namespace {

using gpu_abi::LaunchHeader;

// About 20 seconds, if a poll takes half a microsecond.
constexpr uint32_t kSpinLimit = 40'000;

// Moves to the next part, and returns false after the last.
bool step(LaunchHeader& header, const Extent& part) {
  for (size_t axis = 0; axis < 3; ++axis) {
    header.first_block[axis] += part[axis];
    if (header.first_block[axis] < header.grid_size[axis]) return true;
    header.first_block[axis] = 0;
  }
  return false;
}

}  // namespace

HeapLayout heap_layout(size_t capacity) {
  const size_t words = capacity / gpu_abi::kHeapWordBytes;
  return {words * gpu_abi::kHeapWordBytes, (1 + words) * sizeof(uint32_t)};
}

void write_record(std::vector<std::byte>& record, const Launch& launch, const KernelBindings& bindings) {
  const size_t variables_at = gpu_abi::variables_offset(launch.parameters.size());
  record.assign(variables_at + bindings.variables.size() * sizeof(Address), std::byte{});
  std::ranges::copy(launch.parameters, record.data() + gpu_abi::kParametersOffset);
  std::ranges::copy(std::as_bytes(std::span(bindings.variables)), record.data() + variables_at);
}

LaunchHeader start_header(const Launch& launch, const KernelBindings& bindings, uint32_t processors) {
  static std::atomic<uint64_t> last_grid_id = 0;
  LaunchHeader header = {};
  std::ranges::copy(launch.grid, header.grid_size);
  header.dynamic_shared_bytes = launch.dynamic_shared_bytes;
  header.processors = processors;
  header.constants = bindings.constants;
  header.constant_bytes = bindings.constant_bytes;
  header.grid_id = ++last_grid_id;
  header.spin_limit = kSpinLimit;
  header.parameter_bytes = launch.parameters.size();
  return header;
}

uint64_t scratch_budget(uint64_t memory_bytes) { return std::min<uint64_t>(256 << 20, memory_bytes / 16); }

uint64_t workgroups_within(const Launch& launch, uint64_t budget, uint64_t each) {
  const uint64_t blocks = limits::volume(launch.grid);
  return launch.cooperative ? blocks : std::clamp<uint64_t>(budget / each, 1, blocks);
}

Extent part_of(const Extent& grid, const Extent& limit, uint64_t workgroups) {
  Extent part = {1, 1, 1};
  for (size_t axis = 0; axis < 3; ++axis) {
    part[axis] = std::min<uint64_t>(std::min(grid[axis], limit[axis]), workgroups);
    if (part[axis] != grid[axis]) break;
    workgroups /= part[axis];
  }
  return part;
}

void for_each_part(LaunchHeader& header, const Extent& part, const std::function<void(bool)>& dispatch) {
  for (bool is_first = true; is_first || step(header, part); is_first = false) {
    for (size_t axis = 0; axis < 3; ++axis)
      header.dispatch_size[axis] = std::min(part[axis], header.grid_size[axis] - header.first_block[axis]);
    dispatch(is_first);
  }
}

}  // namespace anywarp::runtime
