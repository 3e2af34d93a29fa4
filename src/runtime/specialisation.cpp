#include "runtime/specialisation.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/debug_options.h"
#include "support/tool_settings.h"

namespace anywarp::runtime {
namespace {

ModeRequest requested_mode() {
  if (debug_options().thread_mode) return ModeRequest::Threads;
  return debug_options().require_vector ? ModeRequest::Vector : ModeRequest::Automatic;
}

Instrumentation instrumentation_for(const std::string& kernel) {
  const ToolSettings& settings = tool_settings();
  if (settings.tool == Tool::None || !settings.covers_kernel(kernel)) return Instrumentation::None;
  if (settings.tool == Tool::Debug) return Instrumentation::Debugger;
  if (settings.tool == Tool::Count) return Instrumentation::Counts;
  if ((settings.checks & (kInitChecks | kRaceChecks | kSyncChecks)) != 0) return Instrumentation::Checks;
  return (settings.checks & kMemoryChecks) != 0 ? Instrumentation::Bounds : Instrumentation::None;
}

}  // namespace

CompileOptions options_for(const std::string& kernel, const Specialisation& specialisation, Target target) {
  CompileOptions options = {.kernel = kernel,
                            .block = specialisation.block,
                            .may_join_blocks = specialisation.may_join_blocks,
                            .mode = requested_mode()};
  if (target.is_cpu()) options.instrumentation = instrumentation_for(kernel);
  const uint32_t shared_bytes = specialisation.dynamic_shared_capacity;
  if (target.vulkan != nullptr)
    options.vulkan = {*target.vulkan, shared_bytes, specialisation.meets_host_memory};
  if (target.amd != nullptr)
    options.amd = {std::string(target.amd->name), shared_bytes, specialisation.meets_host_memory,
                   specialisation.resident_blocks};
  return options;
}

bool may_join_blocks(const Launch& launch, uint32_t processors) {
  constexpr uint32_t kLanes = 32;
  constexpr uint32_t kStepsPerProcessor = 4;
  const auto [x, y, z] = launch.grid;
  const uint32_t blocks = kLanes / launch.block[0];
  if (blocks < 2 || !std::has_single_bit(launch.block[0]) || launch.dynamic_shared_bytes != 0) return false;
  return debug_options().joins_blocks ||
         uint64_t{x / blocks} * y * z >= uint64_t{kStepsPerProcessor} * processors;
}

std::string describe_mode(const KernelMetadata& metadata) {
  if (metadata.joined_blocks > 1)
    return fmt::format("vector mode, {} lanes from {} blocks", metadata.lanes, metadata.joined_blocks);
  return metadata.mode == ExecutionMode::Vector ? fmt::format("vector mode, {} lanes", metadata.lanes)
                                                : "thread mode: " + metadata.mode_reason;
}

uint32_t shared_capacity_for(uint32_t bytes, uint32_t offset, uint32_t limit) {
  // The compiler may want some for itself.
  constexpr uint32_t kSpareBytes = 4096;
  const auto round_up = [&](uint32_t step) { return (bytes + step - 1) / step * step; };
  const uint32_t coarse = round_up(std::max(1024U, std::bit_floor(bytes) / 2));
  if (offset + coarse + kSpareBytes <= limit || offset + bytes > limit) return coarse;
  return std::min(round_up(256), limit - offset);
}

bool may_hold_address(std::span<const std::byte> bytes, const std::function<bool(Address)>& is_wanted) {
  for (size_t offset = 0; offset + sizeof(Address) <= bytes.size(); offset += 4) {
    Address word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    if (is_wanted(word)) return true;
  }
  return false;
}

}  // namespace anywarp::runtime
