#include "api/cupti/records.h"

#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace anywarp::cupti {
namespace {

using Memory = runtime::QueuedWork::Memory;

// Profilers keep a record's name for as long as they like.
const char* lasting(const std::string& name) {
  static std::mutex mutex;
  static auto* const names = new std::unordered_set<std::string>;
  const std::lock_guard lock(mutex);
  return names->insert(name).first->c_str();
}

uint8_t memory_kind(Memory memory) {
  constexpr uint8_t kKinds[] = {CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE, CUPTI_ACTIVITY_MEMORY_KIND_PINNED,
                                CUPTI_ACTIVITY_MEMORY_KIND_DEVICE, CUPTI_ACTIVITY_MEMORY_KIND_MANAGED};
  return kKinds[static_cast<size_t>(memory)];
}

uint8_t copy_kind(Memory from, Memory to) {
  if (from < Memory::Device)
    return to < Memory::Device ? CUPTI_ACTIVITY_MEMCPY_KIND_HTOH : CUPTI_ACTIVITY_MEMCPY_KIND_HTOD;
  return to < Memory::Device ? CUPTI_ACTIVITY_MEMCPY_KIND_DTOH : CUPTI_ACTIVITY_MEMCPY_KIND_DTOD;
}

void describe_kernel(const runtime::QueuedWork& work, CUpti_ActivityKernel10& kernel) {
  int32_t* const sizes[] = {&kernel.gridX,  &kernel.gridY,  &kernel.gridZ,
                            &kernel.blockX, &kernel.blockY, &kernel.blockZ};
  for (size_t index = 0; index < std::size(sizes); ++index)
    *sizes[index] = work.kind == trace::Kind::Kernel ? static_cast<int32_t>(work.values[index]) : 1;
  kernel.staticSharedMemory = static_cast<int32_t>(work.static_shared_bytes);
  kernel.dynamicSharedMemory = static_cast<int32_t>(work.dynamic_shared_bytes);
  kernel.gridId = static_cast<int64_t>(work.id);
  kernel.name = lasting(work.text);
}

}  // namespace

uint64_t TimeScale::operator()(uint64_t own) const {
  const double rate = static_cast<double>(last.programs - first.programs) /
                      static_cast<double>(std::max<uint64_t>(last.own - first.own, 1));
  return first.programs +
         static_cast<int64_t>(rate * static_cast<double>(static_cast<int64_t>(own - first.own)));
}

std::optional<CallId> find_call(std::string_view function) {
  static const auto* const calls = new std::unordered_map<std::string_view, CallId>{
#define __ANYWARP_RUNTIME_CALL(name, version, number) {#name, {CUPTI_ACTIVITY_KIND_RUNTIME, number}},
#define __ANYWARP_DRIVER_CALL(name, version, number) {#name, {CUPTI_ACTIVITY_KIND_DRIVER, number}},
#include <anywarp/cupti_calls.def>
  };
  const auto found = calls->find(function);
  return found != calls->end() ? std::optional(found->second) : std::nullopt;
}

CUpti_ActivityKind kind_of(const runtime::QueuedWork& work) {
  if (work.kind != trace::Kind::Transfer) return CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  return work.fill_value ? CUPTI_ACTIVITY_KIND_MEMSET : CUPTI_ACTIVITY_KIND_MEMCPY;
}

Record describe(const runtime::QueuedWork& work, CUpti_ActivityKind kind, uint32_t correlation,
                uint64_t start, uint64_t end) {
  const auto with_place = [&](auto record) {
    record.kind = kind;
    record.start = start;
    record.end = end;
    record.deviceId = work.device;
    record.contextId = work.context;
    record.streamId = work.track;
    record.correlationId = correlation;
    return record;
  };
  Record record = {};
  if (kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    record.copy = with_place(CUpti_ActivityMemcpy6{});
    record.copy.copyKind = copy_kind(work.from, work.to);
    record.copy.srcKind = memory_kind(work.from);
    record.copy.dstKind = memory_kind(work.to);
    record.copy.bytes = work.values[0];
    record.copy.copyCount = 1;
  } else if (kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    record.fill = with_place(CUpti_ActivityMemset4{});
    record.fill.value = work.fill_value.value_or(0);
    record.fill.memoryKind = memory_kind(work.to);
    record.fill.bytes = work.values[0];
  } else {
    record.kernel = with_place(CUpti_ActivityKernel10{});
    describe_kernel(work, record.kernel);
  }
  return record;
}

}  // namespace anywarp::cupti
