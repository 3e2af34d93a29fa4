#pragma once

#include <compare>
#include <span>

#include "runtime/device/device.h"

namespace anywarp::runtime {

// What one compiled variant of a kernel is for.
struct Specialisation {
  Extent block = {};
  uint32_t dynamic_shared_capacity = 0;  // for GPUs, like the next
  bool meets_host_memory = false;
  bool may_join_blocks = false;  // for the CPU
  uint32_t resident_blocks = 0;  // for AMD's GPUs

  auto operator<=>(const Specialisation&) const = default;
};

// Code for any block, which the CPU device can run until it has better.
inline constexpr Specialisation kAnyBlock = {};

CompileOptions options_for(const std::string& kernel, const Specialisation& specialisation, Target target);

// Whether the blocks are too narrow to fill a vector, and so many that every processor would still have work
// if neighbours shared one.
bool may_join_blocks(const Launch& launch, uint32_t processors);

std::string describe_mode(const KernelMetadata& metadata);

// Rounds a launch's dynamic shared memory up to one of few sizes, but not out of the device's `limit`.
uint32_t shared_capacity_for(uint32_t bytes, uint32_t offset, uint32_t limit);

// Whether any 64 bits at a multiple of 4 bytes are such an address.
bool may_hold_address(std::span<const std::byte> bytes, const std::function<bool(Address)>& is_wanted);

}  // namespace anywarp::runtime
