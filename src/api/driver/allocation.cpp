#include "api/driver/driver.h"
#include "runtime/check/checker.h"
#include "runtime/device/limits.h"
#include "runtime/graph/capture.h"
#include "runtime/graph/executable.h"
#include "runtime/range_hints.h"

namespace anywarp::driver {
namespace {

Address allocate(const Context& context, size_t bytes, MemoryKind kind, unsigned flags = 0) {
  forbid_unsafe_call();
  if (bytes == 0) reject(CUDA_ERROR_INVALID_VALUE, "the size is 0");
  Allocation allocation = {0, bytes, kind, flags, context.handle};
  Device& device = context.device();
  allocation.is_mapped = kind == MemoryKind::Device || device.capabilities().maps_host_memory;
  if (kind == MemoryKind::Managed) allocation.hints = std::make_shared<RangeHints>();
  if (kind == MemoryKind::Managed && !device.capabilities().maps_host_memory)
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "this Vulkan driver cannot map host memory, so it has no managed memory");
  return enter_allocation(std::move(allocation), kind == MemoryKind::Device ? device.allocate(bytes)
                                                                            : device.allocate_on_host(bytes));
}

const char* describe(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::Device: return "device memory";
    case MemoryKind::Managed: return "managed memory";
    case MemoryKind::Variable: return "a module's variable";
    case MemoryKind::Pinned: return "pinned host memory";
    case MemoryKind::Mapped: return "memory from cuMemMap";
    case MemoryKind::Registered: break;
  }
  return "registered host memory";
}

// The allocation of one of two kinds that starts at the address.
Allocation freeable_at(Address address, MemoryKind kind, MemoryKind other_kind) {
  const std::optional<Allocation> allocation = Platform::get().allocations.find(address);
  if (!allocation) {
    if (check::Checker* checker = check::Checker::active()) checker->note_bad_free(address);
    reject(CUDA_ERROR_INVALID_VALUE, "{:#x} was not allocated by CUDA, or has been freed already", address);
  }
  if (allocation->kind != kind && allocation->kind != other_kind) {
    reject(CUDA_ERROR_INVALID_VALUE, "{:#x} is {}, not {}", address, describe(allocation->kind),
           describe(kind));
  }
  if (allocation->start != address) {
    reject(CUDA_ERROR_INVALID_VALUE, "{:#x} is {} bytes past the start of its allocation", address,
           address - allocation->start);
  }
  return *allocation;
}

// Returns what holds the memory. A graph's memory keeps its address for the next launch.
std::shared_ptr<const void> release(Address address) {
  std::shared_ptr<GraphMemory> memory = GraphMemory::at(address);
  if (!memory) return Platform::get().allocations.erase(address);
  if (!memory->set_live(false))
    reject(CUDA_ERROR_INVALID_VALUE, "no launch of its graph has allocated {:#x} since it was last freed",
           address);
  return memory;
}

// Those that can reach the allocation, besides the current one.
void drain_other_users(const Allocation& allocation, const Context& current) {
  const Platform& platform = Platform::get();
  const std::shared_ptr<Context> owner = platform.contexts.at(allocation.context);
  if (owner.get() != &current) owner->drain();
  if (platform.device_count() == 1) return;
  const bool is_private = allocation.kind == MemoryKind::Device && !allocation.device;
  for (const auto& other : platform.contexts.values()) {
    if (other->ordinal != owner->ordinal && (!is_private || other->has_peer_access(*owner))) other->drain();
  }
}

// Queued work may still use the memory.
void free_after_all_work(Address address, MemoryKind kind, MemoryKind other_kind) {
  const std::shared_ptr<Context> current = current_context();
  if (address == 0) return;
  forbid_unsafe_call();
  const Allocation allocation = freeable_at(address, kind, other_kind);
  drain_other_users(allocation, *current);
  current->synchronize();
  if (allocation.alias != 0) release(allocation.alias);
  release(address);
}

}  // namespace

Address enter_allocation(Allocation allocation, const AllocationMap::Storage& memory) {
  allocation.start = memory->address();
  if (!Platform::get().allocations.insert(std::move(allocation), memory)) {
    reject(CUDA_ERROR_ILLEGAL_STATE, "the program has freed host memory at {:#x} without unregistering it",
           memory->address());
  }
  return memory->address();
}

void cuMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  const Device& device = current_context()->device();
  if (free_bytes != nullptr) *free_bytes = device.free_bytes();
  if (total_bytes != nullptr) *total_bytes = device.capabilities().memory_bytes;
}

void cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  required(address);
  *address = allocate(*current_context(), bytes, MemoryKind::Device);
}

void cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                     unsigned element_bytes) {
  if (element_bytes != 4 && element_bytes != 8 && element_bytes != 16) {
    reject(CUDA_ERROR_INVALID_VALUE, "the element size is {}, not 4, 8 or 16", element_bytes);
  }
  const size_t padding = -width % limits::kAlignment;
  size_t bytes = 0;
  if (__builtin_add_overflow(width, padding, &required(pitch)) ||
      __builtin_mul_overflow(*pitch, height, &bytes)) {
    reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: {} rows of {} bytes were asked for", height, width);
  }
  driver::cuMemAlloc(address, bytes);
}

void cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
  if (flags != CU_MEM_ATTACH_GLOBAL && flags != CU_MEM_ATTACH_HOST) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "the flags are {:#x}, but must attach the memory globally or to the host", flags);
  }
  required(address);
  *address = allocate(*current_context(), bytes, MemoryKind::Managed, flags);
}

void cuMemFree(CUdeviceptr address) { free_after_all_work(address, MemoryKind::Device, MemoryKind::Managed); }

void cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  const InContext<Stream> target = stream_at(stream);
  if (address == 0) return;
  freeable_at(address, MemoryKind::Device, MemoryKind::Managed);
  if (is_capturing(*target.context, *target)) {
    submit_work(target, FreeWork{GraphMemory::to_free(address)});
  } else {
    target.context->submit(*target, {Mark{}, release(address)});
  }
}

void cuMemAllocHost(void** pointer, size_t bytes) { driver::cuMemHostAlloc(pointer, bytes, 0); }

void cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  check_flags(flags, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED);
  const std::shared_ptr<Context> context = current_context();
  required(pointer) = nullptr;
  if (bytes != 0) *pointer = reinterpret_cast<void*>(allocate(*context, bytes, MemoryKind::Pinned, flags));
}

void cuMemFreeHost(void* pointer) {
  free_after_all_work(reinterpret_cast<Address>(pointer), MemoryKind::Pinned, MemoryKind::Pinned);
}

void cuMemHostRegister(void* pointer, size_t bytes, unsigned flags) {
  check_flags(flags, CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP |
                         CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY);
  const auto start = reinterpret_cast<Address>(pointer);
  if (start == 0 || start + bytes <= start)
    reject(CUDA_ERROR_INVALID_VALUE, "cannot register {} bytes at {:#x}", bytes, start);
  Allocation allocation = {start, bytes, MemoryKind::Registered, flags, current_context()->handle};
  Device& device = current_context()->device();
  const AllocationMap::Storage mapping = device.register_host_memory(start, bytes);
  if (mapping && mapping->address() != start) allocation.alias = mapping->address();
  allocation.is_mapped = mapping || device.capabilities().is_host;
  if (!Platform::get().allocations.insert(allocation, mapping)) {
    reject(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
           "the {} bytes at {:#x} overlap memory that CUDA already knows", bytes, start);
  }
  if (std::exchange(allocation.alias, 0) != 0) enter_allocation(allocation, mapping);
}

void cuMemHostRegister_v1(void* pointer, size_t bytes, unsigned flags) {
  driver::cuMemHostRegister(pointer, bytes, flags);
}

void cuMemHostUnregister(void* pointer) {
  const auto start = reinterpret_cast<Address>(pointer);
  if (!Platform::get().allocations.find(start))
    reject(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "{:#x} is not registered", start);
  free_after_all_work(start, MemoryKind::Registered, MemoryKind::Registered);
}

}  // namespace anywarp::driver
