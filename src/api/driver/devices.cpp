#include <algorithm>
#include <charconv>
#include <cstdio>

#include "api/driver/driver.h"
#include "runtime/device/compute_capability.h"
#include "runtime/device/limits.h"

namespace anywarp::driver {
namespace {

size_t image_limit(CUdevice_attribute attribute) {
  static constexpr auto kLimits = std::to_array<std::pair<CUdevice_attribute, size_t>>({
#define ANYWARP_IMAGE_LIMIT(name, field, value) {CU_DEVICE_ATTRIBUTE_MAXIMUM_##name, value},
#include "api/common/image_limits.def"
  });
  const auto* row =
      std::ranges::find_if(kLimits, [&](const auto& limit) { return limit.first == attribute; });
  return row != kLimits.end() ? row->second : 0;
}

// An attribute that is not listed is 0: the device lacks that feature.
size_t attribute_value(CUdevice_attribute attribute, const Capabilities& device) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return reported_compute_capability().major;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return reported_compute_capability().minor;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return limits::kWarpThreads;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return limits::kBlockThreads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X: return limits::kBlockSize[0];
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return limits::kBlockSize[1];
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return limits::kBlockSize[2];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return limits::kGridSize[0];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y: return limits::kGridSize[1];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return limits::kGridSize[2];
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return limits::kSharedBytes;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return device.block_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY: return limits::kConstantBytes;
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH: return limits::kPitchBytes;

    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return device.processors;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return device.processor_threads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR: return device.processor_blocks;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: return device.processor_shared_bytes;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return device.cache_bytes;

    // These mean little off a GPU, but programs divide by them.
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return device.clock_khz;
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return 128;
    case CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO: return 2;
    case CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT: return 32;
    case CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT:
    case CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT: return limits::kAlignment;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR: return 65536;

    case CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS:
    case CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM:
    case CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED: return device.is_host ? 1 : 0;
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS:
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES:
      return device.is_host && device.reads_pageable_memory ? 1 : 0;
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED: return device.has_virtual_memory ? 1 : 0;
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
    case CU_DEVICE_ATTRIBUTE_DIRECT_MANAGED_MEM_ACCESS_FROM_HOST: return device.maps_host_memory ? 1 : 0;
    // Only the parts of one processor are peers.
    case CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD: return Platform::get().device_count() > 1 ? 1 : 0;
    case CU_DEVICE_ATTRIBUTE_INTEGRATED: return device.is_integrated ? 1 : 0;

    case CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT:
    case CU_DEVICE_ATTRIBUTE_GPU_OVERLAP:
    case CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH:
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED: return 1;
    default: return image_limit(attribute);
  }
}

// No device is on a bus, but programs tell devices apart by it.
unsigned bus_of(CUdevice device) { return Platform::get().visible_device(device).index; }

// Reads [DOMAIN:]BUS:DEVICE[.FUNCTION], where all but the bus must be zeros.
std::optional<unsigned> bus_in(std::string_view id) {
  const size_t end = id.rfind(':');
  if (end == std::string_view::npos) return std::nullopt;
  const size_t start = id.substr(0, end).rfind(':') + 1;
  unsigned bus = 0;
  if (std::from_chars(id.data() + start, id.data() + end, bus, 16).ptr != id.data() + end)
    return std::nullopt;
  const bool is_bare =
      id.find_first_not_of("0:") >= start && id.find_first_not_of("0:.", end) == std::string_view::npos;
  return is_bare ? std::optional(bus) : std::nullopt;
}

void copy_text(char* buffer, int capacity, const std::string& text) {
  if (capacity <= 0) reject(CUDA_ERROR_INVALID_VALUE, "the buffer's size is {}", capacity);
  std::snprintf(&required(buffer), capacity, "%s", text.c_str());
}

}  // namespace

Device& device_at(CUdevice ordinal) { return Platform::get().device(ordinal); }

void cuDeviceGet(CUdevice* device, int ordinal) {
  device_at(ordinal);
  required(device) = ordinal;
}

void cuDeviceGetCount(int* count) { required(count) = Platform::get().device_count(); }

void cuDeviceGetName(char* name, int capacity, CUdevice device) {
  copy_text(name, capacity, device_at(device).capabilities().name);
}

void cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  Platform::get().visible_device(device).uuid.copy(required(uuid).bytes, sizeof uuid->bytes);
}

void cuDeviceGetUuid_v1(CUuuid* uuid, CUdevice device) { driver::cuDeviceGetUuid(uuid, device); }

void cuDeviceGetPCIBusId(char* id, int capacity, CUdevice device) {
  copy_text(id, capacity, fmt::format("0000:{:02x}:00.0", bus_of(device)));
}

void cuDeviceGetByPCIBusId(CUdevice* device, const char* id) {
  const int count = Platform::get().device_count();
  const std::string_view text = &required(id, "the bus id");
  for (CUdevice ordinal = 0; ordinal < count; ++ordinal) {
    if (bus_in(text) == bus_of(ordinal)) {
      required(device) = ordinal;
      return;
    }
  }
  reject(CUDA_ERROR_INVALID_DEVICE, "no device has the bus id '{}'", text);
}

void cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  required(bytes) = device_at(device).capabilities().memory_bytes;
}

void cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  const Capabilities& capabilities = device_at(device).capabilities();
  if (attribute < CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK || attribute >= CU_DEVICE_ATTRIBUTE_MAX) {
    reject(CUDA_ERROR_INVALID_VALUE, "there is no device attribute {}", static_cast<int>(attribute));
  }
  if (attribute == CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED ||
      attribute == CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED ||
      attribute == CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES) {
    static_assert(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR == 1);
    required(value) = device_at(device).sharing() != nullptr ? 1 : 0;
    return;
  }
  required(value) = static_cast<int>(attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID
                                         ? bus_of(device)
                                         : attribute_value(attribute, capabilities));
}

void cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  device_at(device);
  required(major) = reported_compute_capability().major;
  required(minor) = reported_compute_capability().minor;
}

// A device is not its own peer.
void cuDeviceCanAccessPeer(int* can_access, CUdevice device, CUdevice peer) {
  device_at(device);
  device_at(peer);
  required(can_access) = device != peer ? 1 : 0;
}

void cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute attribute, CUdevice from, CUdevice to) {
  device_at(from);
  device_at(to);
  if (from == to) reject(CUDA_ERROR_INVALID_DEVICE, "a device cannot be its own peer");
  switch (attribute) {
    case CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED:
    case CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED:
    case CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED: required(value) = 1; return;
    case CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK:
    case CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED: required(value) = 0; return;
  }
  reject(CUDA_ERROR_INVALID_VALUE, "there is no peer attribute {}", static_cast<int>(attribute));
}

}  // namespace anywarp::driver
