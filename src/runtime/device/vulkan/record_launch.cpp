#include "runtime/device/vulkan/record_launch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "runtime/device/cpu/mapping.h"
#include "runtime/device/kernel_heap.h"
#include "runtime/device/launch_record.h"
#include "runtime/device/vulkan/settings.h"

namespace anywarp::runtime::vk {
namespace {

using gpu_abi::LaunchHeader;

// A poll takes a software driver some nanoseconds.
constexpr uint32_t kSoftwareSpinLimit = 2'000'000;

void provide_heap(Batch& batch, const Launch& launch, LaunchHeader& header) {
  const auto [start, bytes] = launch.heap->hand_over([&](size_t capacity) {
    const auto [blocks, records] = heap_layout(capacity);
    std::unique_ptr<Piece> memory = batch.allocator.allocate(Pool::Device, blocks + records);
    batch.gpu.api.CmdFillBuffer(batch.commands, memory->place().buffer, memory->place().offset + blocks,
                                records, 0);
    batch.barrier();
    return memory;
  });
  header.heap = start;
  header.heap_words = bytes / gpu_abi::kHeapWordBytes;
}

}  // namespace

bool LaunchRecorder::takes_turns(const Launch& launch) {
  const gpu::Metadata& metadata = pipeline_of(launch).metadata();
  return launch.cooperative || metadata.counts_blocks || metadata.scratch_bytes != 0;
}

void LaunchRecorder::record(Batch& batch, const Launch& launch, Address status, uint32_t tag) {
  const Pipeline& pipeline = pipeline_of(launch);
  write_record(record_, launch, pipeline.bindings());
  LaunchHeader header = header_of(batch, launch);
  if (!locks_) create_locks(batch);
  header.locks = locks_->address();
  header.status = status;
  header.launch_tag = tag;
  const uint64_t workgroups = provide_scratch(batch, launch, header);
  reset_counters(batch, launch, header);
  if (pipeline.metadata().allocates) provide_heap(batch, launch, header);
  const Extent part =
      launch.cooperative ? launch.grid : part_of(launch.grid, batch.gpu.adapter.max_grid, workgroups);
  batch.gpu.api.CmdBindPipeline(batch.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle());
  for_each_part(header, part, [&](bool is_first) {
    if (!is_first && takes_turns(launch)) batch.barrier();
    dispatch(batch, pipeline.metadata(), header);
  });
}

LaunchHeader LaunchRecorder::header_of(const Batch& batch, const Launch& launch) {
  const Adapter& adapter = batch.gpu.adapter;
  const AddressRange window = batch.allocator.window().range();
  LaunchHeader header = start_header(launch, pipeline_of(launch).bindings(), adapter.processors);
  header.window = window.start;
  header.window_pages = window.bytes >> gpu_abi::kPageShift;
  header.page_table = batch.allocator.window().page_table();
  header.nanoseconds_per_tick = std::max(1L, std::lround(adapter.properties.limits.timestampPeriod));
  if (adapter.is_software()) header.spin_limit = kSoftwareSpinLimit;
  // The probe, which belongs to no context, bounds its own wait.
  if (settings().spin != 0 && launch.heap) header.spin_limit = settings().spin;
  return header;
}

void LaunchRecorder::create_locks(Batch& batch) {
  constexpr size_t kBytes = gpu_abi::kLocks * sizeof(uint32_t);
  locks_ = batch.allocator.allocate(Pool::Device, kBytes);
  batch.gpu.api.CmdFillBuffer(batch.commands, locks_->place().buffer, locks_->place().offset, kBytes, 0);
  batch.barrier();
}

void LaunchRecorder::reset_counters(Batch& batch, const Launch& launch, LaunchHeader& header) {
  if (!launch.cooperative && !pipeline_of(launch).metadata().counts_blocks) return;
  const GridCounters fresh;
  if (!counters_) counters_ = batch.allocator.allocate(Pool::Device, sizeof fresh);
  const Place place = counters_->place();
  batch.gpu.api.CmdUpdateBuffer(batch.commands, place.buffer, place.offset, sizeof fresh, &fresh);
  batch.barrier();
  header.block_counter = place.on_device + offsetof(GridCounters, blocks);
  if (launch.cooperative) header.grid_workspace = place.on_device;
}

// Returns for how many workgroups at once there is enough.
uint64_t LaunchRecorder::provide_scratch(Batch& batch, const Launch& launch, LaunchHeader& header) {
  const uint64_t each = cpu::round_up(pipeline_of(launch).metadata().scratch_bytes, 256);
  if (each == 0) return kMaxWorkgroups;
  const uint64_t budget =
      settings().scratch != 0 ? settings().scratch : scratch_budget(batch.gpu.adapter.memory_bytes);
  const uint64_t workgroups = workgroups_within(launch, budget, each);
  if (const uint64_t bytes = workgroups * each; bytes > scratch_bytes_) {
    // Doubling bounds what unfinished batches keep of the smaller ones.
    const uint64_t rounded = std::max(bytes, std::min(std::bit_ceil(bytes), budget));
    scratch_ = batch.allocator.allocate(Pool::Device, rounded);
    scratch_bytes_ = rounded;
  }
  batch.keep(scratch_);
  header.scratch = scratch_->address();
  return workgroups;
}

void LaunchRecorder::dispatch(Batch& batch, const gpu::Metadata& metadata, LaunchHeader header) {
  const Place copy = metadata.reads_record ? batch.borrow(Pool::Upload, record_.size()) : Place{};
  header.record = copy.on_device;
  std::memcpy(record_.data(), &header, sizeof header);
  if (metadata.reads_record) std::ranges::copy(record_, copy.on_host);

  std::array<uint32_t, 64> pushed = {};
  for (size_t index = 0; index < metadata.pushed_words.size(); ++index) {
    const size_t offset = size_t{4} * metadata.pushed_words[index];
    if (offset + 4 <= record_.size()) std::memcpy(&pushed.at(index), record_.data() + offset, 4);
  }
  const Gpu& gpu = batch.gpu;
  if (!metadata.pushed_words.empty()) {
    gpu.api.CmdPushConstants(batch.commands, gpu.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             4 * metadata.pushed_words.size(), pushed.data());
  }
  gpu.api.CmdDispatch(batch.commands, header.dispatch_size[0], header.dispatch_size[1],
                      header.dispatch_size[2]);
}

}  // namespace anywarp::runtime::vk
