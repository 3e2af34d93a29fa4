#include "runtime/device/hip/launcher.h"

#include <algorithm>
#include <cstring>

#include "runtime/device/hip/transfers.h"
#include "runtime/device/kernel_heap.h"
#include "runtime/device/launch_record.h"

namespace anywarp::runtime::hip {

using gpu_abi::LaunchHeader;

Code::Code(Gpu& gpu, const CompiledKernel& kernel, KernelBindings bindings)
    : metadata(kernel.metadata), bindings(std::move(bindings)) {
  const Library& hip = gpu.enter();
  const std::string action = "load kernel " + this->bindings.name;
  // HIP keeps the address of the image, and may read it later.
  const auto image = std::make_shared<const std::string>(kernel.code);
  void* module = nullptr;
  hip.check(hip.ModuleLoadData(&module, image->data()), action.c_str());
  module_ = {module, [&gpu, image](void* loaded) {
               gpu.when_idle([&gpu, image, loaded] { gpu.hip.ModuleUnload(loaded); });
             }};
  hip.check(hip.ModuleGetFunction(&function_, module, amd::kEntrySymbol), action.c_str());
}

void Launcher::issue(const Launch& launch, void* stream, Address status, uint32_t tag, Keepsakes& kept) {
  const Code& code = Code::of(launch);
  const gpu::Metadata& needs = code.metadata.gpu;
  write_record(record_, launch, code.bindings);
  LaunchHeader header = start_header(launch, code.bindings, gpu_.capabilities.processors);
  header.status = status;
  header.launch_tag = tag;
  header.nanoseconds_per_tick = gpu_.nanoseconds_per_tick;
  const uint64_t workgroups = provide_scratch(launch, header, kept);
  if (launch.cooperative || needs.counts_blocks) reset_counters(launch, header, stream);
  if (needs.allocates) provide_heap(launch, header);
  if (needs.reads_record) header.record = upload_record(stream, kept);
  // HIP counts a dispatch's threads along each axis in 32 bits.
  const Extent limit = {UINT32_MAX / needs.invocations, limits::kGridSize[1], limits::kGridSize[2]};
  for_each_part(header, part_of(launch.grid, limit, workgroups),
                [&](bool /*is_first*/) { dispatch(launch, header, stream); });
}

// Returns for how many workgroups at once there is enough.
uint64_t Launcher::provide_scratch(const Launch& launch, LaunchHeader& header, Keepsakes& kept) {
  const uint64_t each = Code::of(launch).metadata.gpu.scratch_bytes;
  if (each == 0) return kMaxWorkgroups;
  const uint64_t workgroups = workgroups_within(launch, scratch_budget(gpu_.capabilities.memory_bytes), each);
  if (workgroups * each > scratch_bytes_) {
    scratch_ = allocator_.allocate(Pool::Device, workgroups * each);
    scratch_bytes_ = workgroups * each;
  }
  kept.push_back(scratch_);
  header.scratch = scratch_->address();
  return workgroups;
}

void Launcher::reset_counters(const Launch& launch, LaunchHeader& header, void* stream) {
  constexpr size_t kWord = sizeof(uint32_t);
  if (!counters_) {
    counters_ = allocator_.allocate(Pool::Device, sizeof(GridCounters));
    issue_fill(gpu_, {{counters_->address(), kWord}, GridCounters().grid_workspace[0], kWord}, stream);
  }
  issue_fill(gpu_, {{counters_->address() + kWord, sizeof(GridCounters) - kWord}, 0, kWord}, stream);
  header.block_counter = counters_->address() + offsetof(GridCounters, blocks);
  if (launch.cooperative) header.grid_workspace = counters_->address();
}

// Any stream may use the heap next, so its records are cleared at once.
void Launcher::provide_heap(const Launch& launch, LaunchHeader& header) {
  const auto [start, bytes] = launch.heap->hand_over([&](size_t capacity) {
    const auto [blocks, records] = heap_layout(capacity);
    std::unique_ptr<Memory> memory = allocator_.allocate(Pool::Device, blocks + records);
    const Handle stream = gpu_.borrow_stream();
    issue_fill(gpu_, {{memory->address() + blocks, records}}, stream.get());
    gpu_.hip.check(gpu_.hip.StreamSynchronize(stream.get()), "fill memory");
    return memory;
  });
  header.heap = start;
  header.heap_words = bytes / gpu_abi::kHeapWordBytes;
}

Address Launcher::upload_record(void* stream, Keepsakes& kept) {
  const std::shared_ptr<Memory> staged = allocator_.allocate(Pool::Staging, record_.size());
  const std::shared_ptr<Memory> copy = allocator_.allocate(Pool::Device, record_.size());
  kept.insert(kept.end(), {staged, copy});
  std::memcpy(pointer(staged->address()), record_.data(), record_.size());
  issue_copy(gpu_, {{copy->address(), record_.size()}, {staged->address(), record_.size()}}, stream);
  return copy->address();
}

void Launcher::dispatch(const Launch& launch, const LaunchHeader& header, void* stream) {
  const Code& code = Code::of(launch);
  std::memcpy(record_.data(), &header, sizeof header);
  void* arguments[] = {record_.data()};
  const auto [x, y, z] = header.dispatch_size;
  const uint32_t lanes = code.metadata.gpu.invocations;
  const uint32_t lds_bytes = code.metadata.amd.takes_dynamic_lds ? launch.dynamic_shared_bytes : 0;
  const Library& hip = gpu_.enter();
  const Result result = launch.cooperative
                            ? hip.ModuleLaunchCooperativeKernel(code.function(), x, y, z, lanes, 1, 1,
                                                                lds_bytes, stream, arguments)
                            : hip.ModuleLaunchKernel(code.function(), x, y, z, lanes, 1, 1, lds_bytes, stream,
                                                     arguments, nullptr);
  if (result != kSuccess) hip.check(result, ("launch kernel " + code.bindings.name).c_str());
}

}  // namespace anywarp::runtime::hip
