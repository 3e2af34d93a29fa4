#pragma once

#include <string>
#include <vector>

#include "contract/vulkan_target.h"
#include "runtime/device/device.h"
#include "runtime/device/vulkan/instance.h"

namespace anywarp::runtime::vk {

inline constexpr VkBufferUsageFlags kBufferUsage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

// The features that we use. The links between them hold only until the next copy.
struct Features {
  // Leaves out the structures of extensions that are not in the list.
  VkPhysicalDeviceFeatures2& link(const std::vector<const char*>& extensions);

  VkPhysicalDeviceFeatures2 core = {};
  VkPhysicalDeviceVulkan11Features v11 = {};
  VkPhysicalDeviceVulkan12Features v12 = {};
  VkPhysicalDeviceSubgroupSizeControlFeatures sizes = {};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics = {};
  VkPhysicalDeviceShaderClockFeaturesKHR clock = {};
  VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniform_flow = {};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR views = {};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {};
};

// A physical device: what it says of itself, with ANYWARP_VULKAN applied, and what we will enable.
struct Adapter {
  bool is_software() const { return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  const char* kind() const;

  const Instance* instance = nullptr;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  size_t position = 0;  // in the loader's list
  VkPhysicalDeviceProperties properties = {};
  std::string driver;
  std::string identity;  // of the device and its driver's build
  std::string refusal;   // why it cannot be used; the rest is then incomplete

  std::string pci_address = "none";
  std::vector<const char*> extensions;
  Features features;
  uint32_t queue_family = 0;
  uint32_t timestamp_bits = 0;
  uint32_t processors = 1;  // so many workgroups of any size can run at once
  Extent max_grid = {};
  bool sets_subgroup_size = false;
  VkPhysicalDeviceMemoryProperties memory = {};
  uint64_t memory_bytes = 0;
  uint64_t available_bytes = 0;
  uint64_t max_allocation_bytes = 0;
  uint64_t import_alignment = 0;       // 0 when host memory cannot be imported
  bool shares_memory = false;          // with other processes
  std::array<uint8_t, 32> uuids = {};  // of the device and the driver
  vulkan::Target target;               // without what only a probe can tell
};

// The best first, and those that are refused last.
std::vector<Adapter> list_adapters(const Instance& instance);

}  // namespace anywarp::runtime::vk
