#include "runtime/device/vulkan/adapter.h"

#include <sched.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <set>

#include "runtime/device/vulkan/settings.h"
#include "runtime/digest.h"

namespace anywarp::runtime::vk {
namespace {

constexpr const char* kOptionalExtensions[] = {
    VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME,
    VK_EXT_MEMORY_BUDGET_EXTENSION_NAME,
    VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
    VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME,
    VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
    VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
    VK_KHR_SHADER_CLOCK_EXTENSION_NAME,
    VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME,
    VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME,
};

// In order of preference.
constexpr std::pair<VkPhysicalDeviceType, const char*> kKinds[] = {
    {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, "discrete GPU"},
    {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, "integrated GPU"},
    {VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, "virtual GPU"},
    {VK_PHYSICAL_DEVICE_TYPE_OTHER, "other"},
    {VK_PHYSICAL_DEVICE_TYPE_CPU, "software"},
};

size_t rank_of(VkPhysicalDeviceType type) {
  const auto* row = std::ranges::find_if(kKinds, [&](const auto& kind) { return kind.first == type; });
  return row != std::end(kKinds) ? row - kKinds : rank_of(VK_PHYSICAL_DEVICE_TYPE_OTHER);
}

bool contains(const std::vector<const char*>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

template <typename Head, typename Link>
void chain_as(Head& head, Link& link, VkStructureType type) {
  link.sType = type;
  chain(head, link);
}

// As lavapipe counts its threads.
uint32_t lavapipe_threads() {
  cpu_set_t cpus;
  long threads = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
  if (const char* given = std::getenv("LP_NUM_THREADS")) threads = std::strtol(given, nullptr, 0);
  return std::clamp(threads, 1L, 32L);
}

// Fills in an adapter, step by step.
class Inspector {
 public:
  explicit Inspector(Adapter& adapter) : adapter_(adapter), api_(*adapter.instance) {}

  void run() {
    api_.GetPhysicalDeviceProperties(adapter_.handle, &adapter_.properties);
    if (adapter_.properties.apiVersion < VK_API_VERSION_1_2) return refuse("its driver lacks Vulkan 1.2");
    read_extensions();
    read_properties();
    choose_subgroup_size();
    if (v12_.driverID == VK_DRIVER_ID_MESA_LLVMPIPE) check_lavapipe();
    choose_features();
    choose_queue_family();
    read_memory();
    read_sharing();
    adapter_.processors = count_processors();
    describe_target();
  }

 private:
  void refuse(std::string reason) {
    if (adapter_.refusal.empty()) adapter_.refusal = std::move(reason);
  }

  void read_extensions() {
    for (const auto& extension : enumerate<VkExtensionProperties>([&](auto... out) {
           api_.EnumerateDeviceExtensionProperties(adapter_.handle, nullptr, out...);
         })) {
      offered_.insert(extension.extensionName);
    }
    if (settings().no_import != 0) offered_.erase(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    if (settings().no_views != 0) offered_.erase(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME);
    for (const char* name : kOptionalExtensions) {
      if (offered_.contains(name)) adapter_.extensions.push_back(name);
    }
  }

  void read_properties() {
    auto all = structure<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
    const auto ask = [&](const char* extension, auto& part, VkStructureType type) {
      if (offered_.contains(extension)) chain_as(all, part, type);
    };
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT host = {};
    chain_as(all, v11_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    chain(all, v12_);
    ask(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME, host,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT);
    ask(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, sizes_,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
    ask(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME, nvidia_,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV);
    ask(VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME, amd_,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD);
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus = {};
    ask(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, bus,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT);
    api_.GetPhysicalDeviceProperties2(adapter_.handle, &all);

    if (offered_.contains(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME))
      adapter_.pci_address =
          fmt::format("{:04x}:{:02x}:{:02x}.{:x}", bus.pciDomain, bus.pciBus, bus.pciDevice, bus.pciFunction);
    const VkPhysicalDeviceProperties& device = adapter_.properties;
    const std::string_view build(reinterpret_cast<const char*>(device.pipelineCacheUUID), VK_UUID_SIZE);
    adapter_.driver = fmt::format("{} {}", v12_.driverName, v12_.driverInfo);
    adapter_.identity = fmt::format("{:x}:{:x} {} {} {} {}", device.vendorID, device.deviceID,
                                    device.deviceName, adapter_.driver, device.driverVersion, digest(build));
    adapter_.import_alignment = host.minImportedHostPointerAlignment;
    adapter_.max_allocation_bytes = v11_.maxMemoryAllocationSize;
    for (size_t axis = 0; axis < 3; ++axis) {
      const uint32_t limit = device.limits.maxComputeWorkGroupCount[axis];
      adapter_.max_grid[axis] = settings().grid != 0 ? std::min(limit, settings().grid) : limit;
    }
  }

  void choose_subgroup_size() {
    const uint32_t wanted = settings().subgroup != 0 ? settings().subgroup : 32;
    adapter_.sets_subgroup_size = sizes_.minSubgroupSize < sizes_.maxSubgroupSize &&
                                  (sizes_.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
    const uint32_t lanes =
        adapter_.sets_subgroup_size
            ? std::clamp(std::bit_ceil(wanted), sizes_.minSubgroupSize, sizes_.maxSubgroupSize)
            : v11_.subgroupSize;
    adapter_.target.subgroup_lanes = lanes;
    if (settings().subgroup != 0 && lanes != wanted) refuse(fmt::format("it has no subgroups of {}", wanted));
    if (lanes < 4 || lanes > 64) refuse(fmt::format("its subgroups have {} lanes, not from 4 to 64", lanes));
  }

  void check_lavapipe() {
    if (VK_API_VERSION_MAJOR(adapter_.properties.driverVersion) < 25) {
      refuse(
          "this lavapipe silently leaves loops after 65,535 iterations; install Mesa 25 or later, such as "
          "conda-forge's mesa-lavapipe, and name its lvp_icd file in VK_ICD_FILENAMES");
    }
    if (adapter_.target.subgroup_lanes >= 32) {
      refuse(
          "lavapipe computes wrongly with subgroups of 32 or more; set LP_NATIVE_VECTOR_WIDTH to 512 or "
          "less");
    }
  }

  void choose_features() {
    Features has;
    api_.GetPhysicalDeviceFeatures2(adapter_.handle, &has.link(adapter_.extensions));
    Features& uses = adapter_.features;
    std::string missing;
    const auto require = [&](bool present, std::string_view name) {
      if (!present) missing.append(missing.empty() ? "" : ", ").append(name);
    };
#define ANYWARP_OPTIONAL(part, name) (uses.part.name = has.part.name)
#define ANYWARP_REQUIRED(part, name) require(ANYWARP_OPTIONAL(part, name) != 0, #name)
    ANYWARP_REQUIRED(core.features, shaderInt16);
    ANYWARP_REQUIRED(core.features, shaderInt64);
    ANYWARP_REQUIRED(v11, storageBuffer16BitAccess);
    ANYWARP_REQUIRED(v12, bufferDeviceAddress);
    ANYWARP_REQUIRED(v12, shaderBufferInt64Atomics);
    ANYWARP_REQUIRED(v12, shaderInt8);
    ANYWARP_REQUIRED(v12, storageBuffer8BitAccess);
    ANYWARP_REQUIRED(v12, timelineSemaphore);
    ANYWARP_REQUIRED(v12, vulkanMemoryModel);
    ANYWARP_REQUIRED(v12, vulkanMemoryModelDeviceScope);
    ANYWARP_OPTIONAL(core.features, shaderFloat64);
    ANYWARP_OPTIONAL(v12, scalarBlockLayout);
    ANYWARP_OPTIONAL(v12, shaderFloat16);
    ANYWARP_OPTIONAL(v12, shaderSharedInt64Atomics);
    ANYWARP_OPTIONAL(v12, shaderSubgroupExtendedTypes);
    ANYWARP_OPTIONAL(v12, subgroupBroadcastDynamicId);
    ANYWARP_OPTIONAL(v12, vulkanMemoryModelAvailabilityVisibilityChains);
    ANYWARP_OPTIONAL(sizes, computeFullSubgroups);
    ANYWARP_OPTIONAL(sizes, subgroupSizeControl);
    ANYWARP_OPTIONAL(atomics, shaderBufferFloat32AtomicAdd);
    ANYWARP_OPTIONAL(atomics, shaderBufferFloat64AtomicAdd);
    ANYWARP_OPTIONAL(atomics, shaderSharedFloat32AtomicAdd);
    ANYWARP_OPTIONAL(atomics, shaderSharedFloat64AtomicAdd);
    ANYWARP_OPTIONAL(clock, shaderDeviceClock);
    ANYWARP_OPTIONAL(clock, shaderSubgroupClock);
    ANYWARP_OPTIONAL(uniform_flow, shaderSubgroupUniformControlFlow);
    ANYWARP_OPTIONAL(views, workgroupMemoryExplicitLayout);
    ANYWARP_OPTIONAL(views, workgroupMemoryExplicitLayout8BitAccess);
    ANYWARP_OPTIONAL(views, workgroupMemoryExplicitLayout16BitAccess);
    if (settings().statistics != 0) ANYWARP_OPTIONAL(statistics, pipelineExecutableInfo);
#undef ANYWARP_REQUIRED
#undef ANYWARP_OPTIONAL
    constexpr VkSubgroupFeatureFlags kOperations =
        VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
        VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    require((v11_.subgroupSupportedOperations & kOperations) == kOperations, "subgroup votes and shuffles");
    if (!missing.empty()) refuse("it lacks " + missing);
  }

  // A family without graphics does not hold up the desktop, and some drivers give it more time.
  void choose_queue_family() {
    const auto families = enumerate<VkQueueFamilyProperties>(
        [&](auto... out) { api_.GetPhysicalDeviceQueueFamilyProperties(adapter_.handle, out...); });
    const auto merit = [](const VkQueueFamilyProperties& family) {
      return std::tuple((family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0, family.timestampValidBits != 0,
                        (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0);
    };
    const auto best = std::ranges::max_element(families, {}, merit);
    if (best == families.end() || !std::get<0>(merit(*best))) return refuse("it has no compute queue");
    adapter_.queue_family = best - families.begin();
    adapter_.timestamp_bits = best->timestampValidBits;
  }

  void read_memory() {
    auto all =
        structure<VkPhysicalDeviceMemoryProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {};
    if (offered_.contains(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME))
      chain_as(all, budget, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    api_.GetPhysicalDeviceMemoryProperties2(adapter_.handle, &all);
    adapter_.memory = all.memoryProperties;
    for (uint32_t index = 0; index < adapter_.memory.memoryHeapCount; ++index) {
      const VkMemoryHeap& heap = adapter_.memory.memoryHeaps[index];
      if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0 || heap.size <= adapter_.memory_bytes) continue;
      adapter_.memory_bytes = heap.size;
      adapter_.available_bytes =
          budget.heapBudget[index] != 0 ? std::min(budget.heapBudget[index], heap.size) : heap.size;
    }
  }

  // Any allocation may be exported later, so all must allow it. Intel's drivers may cache such memory less.
  void read_sharing() {
    constexpr uint32_t kIntel = 0x8086;
    if (!offered_.contains(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME) ||
        adapter_.properties.vendorID == kIntel)
      return;
    const VkPhysicalDeviceExternalBufferInfo buffer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                                       nullptr, 0, kBufferUsage,
                                                       VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    auto found = structure<VkExternalBufferProperties>(VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES);
    api_.GetPhysicalDeviceExternalBufferProperties(adapter_.handle, &buffer, &found);
    adapter_.shares_memory =
        found.externalMemoryProperties.externalMemoryFeatures ==
        (VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT);
    std::ranges::copy(v11_.driverUUID, std::ranges::copy(v11_.deviceUUID, adapter_.uuids.begin()).out);
  }

  uint32_t count_processors() const {
    if (v12_.driverID == VK_DRIVER_ID_MESA_LLVMPIPE) return lavapipe_threads();
    if (nvidia_.shaderSMCount != 0) return nvidia_.shaderSMCount;
    // On the chips that have wave32, a large workgroup takes a pair of compute units.
    if (amd_.activeComputeUnitCount != 0)
      return std::max(1U, amd_.activeComputeUnitCount / (sizes_.minSubgroupSize == 32 ? 2 : 1));
    // Other drivers do not say, so this is what their smallest chips have.
    return adapter_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 4 : 2;
  }

  void describe_target() {
    const Features& uses = adapter_.features;
    const VkPhysicalDeviceLimits& limits = adapter_.properties.limits;
    vulkan::Target& target = adapter_.target;
    if (settings().warp != 0) target.warp_lanes = settings().warp;
    target.shared_bytes = limits.maxComputeSharedMemorySize;
    if (settings().shared != 0) target.shared_bytes = std::min(target.shared_bytes, settings().shared);
    target.push_constant_bytes = std::min(limits.maxPushConstantsSize, 256U);
    target.has_shared_int64_atomics = uses.v12.shaderSharedInt64Atomics != 0;
    target.has_shared_views = uses.views.workgroupMemoryExplicitLayout8BitAccess != 0 &&
                              uses.views.workgroupMemoryExplicitLayout16BitAccess != 0;
    target.has_device_clock = uses.clock.shaderDeviceClock != 0;
    target.has_subgroup_uniform_flow = uses.uniform_flow.shaderSubgroupUniformControlFlow != 0;
    target.f16 = {uses.v12.shaderFloat16 != 0, v12_.shaderSignedZeroInfNanPreserveFloat16 != 0,
                  v12_.shaderRoundingModeRTEFloat16 != 0, v12_.shaderDenormPreserveFloat16 != 0};
    target.runs_skipped_branches = adapter_.is_software();
    target.rounds_wrongly = adapter_.is_software();
    target.fails_to_join_words = adapter_.is_software() && target.subgroup_lanes > 8;
    target.f32 = {true, v12_.shaderSignedZeroInfNanPreserveFloat32 != 0,
                  v12_.shaderRoundingModeRTEFloat32 != 0, v12_.shaderDenormPreserveFloat32 != 0};
    target.f64 = {uses.core.features.shaderFloat64 != 0, v12_.shaderSignedZeroInfNanPreserveFloat64 != 0,
                  v12_.shaderRoundingModeRTEFloat64 != 0, v12_.shaderDenormPreserveFloat64 != 0};
    target.f32.has_flush_mode = v12_.shaderDenormFlushToZeroFloat32 != 0 &&
                                v12_.denormBehaviorIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    if (v12_.denormBehaviorIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL)
      drop_unshared_subnormal_modes();
    for (vulkan::FloatTraits* format : {&target.f16, &target.f32, &target.f64})
      format->keeps_subnormals = format->has_subnormal_mode =
          format->has_subnormal_mode && settings().soft_floats == 0;
    if (settings().soft_floats != 0) return;
    target.f32.adds_to_buffers = uses.atomics.shaderBufferFloat32AtomicAdd != 0;
    target.f32.adds_to_shared = uses.atomics.shaderSharedFloat32AtomicAdd != 0;
    target.f64.adds_to_buffers = uses.atomics.shaderBufferFloat64AtomicAdd != 0;
    target.f64.adds_to_shared = uses.atomics.shaderSharedFloat64AtomicAdd != 0;
  }

  // Formats that cannot differ in the mode may declare it only if all of them can.
  void drop_unshared_subnormal_modes() {
    vulkan::Target& target = adapter_.target;
    bool shared = target.f16.has_subnormal_mode && target.f64.has_subnormal_mode;
    if (v12_.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE)
      shared = target.f32.has_subnormal_mode = shared && target.f32.has_subnormal_mode;
    target.f16.has_subnormal_mode = target.f64.has_subnormal_mode = shared;
  }

  Adapter& adapter_;
  const Instance& api_;
  std::set<std::string, std::less<>> offered_;
  VkPhysicalDeviceVulkan11Properties v11_ = {};
  VkPhysicalDeviceVulkan12Properties v12_ =
      structure<VkPhysicalDeviceVulkan12Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
  VkPhysicalDeviceSubgroupSizeControlProperties sizes_ = {};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia_ = {};
  VkPhysicalDeviceShaderCoreProperties2AMD amd_ = {};
};

}  // namespace

VkPhysicalDeviceFeatures2& Features::link(const std::vector<const char*>& extensions) {
  const auto add = [&](const char* extension, auto& part, VkStructureType type) {
    if (contains(extensions, extension)) chain_as(core, part, type);
  };
  core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  core.pNext = nullptr;
  chain_as(core, v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  chain_as(core, v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  add(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, sizes,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES);
  add(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, atomics,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
  add(VK_KHR_SHADER_CLOCK_EXTENSION_NAME, clock, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR);
  add(VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME, uniform_flow,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR);
  add(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME, views,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR);
  add(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, statistics,
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
  return core;
}

const char* Adapter::kind() const { return kKinds[rank_of(properties.deviceType)].second; }

std::vector<Adapter> list_adapters(const Instance& instance) {
  std::vector<Adapter> adapters;
  for (VkPhysicalDevice handle : enumerate<VkPhysicalDevice>(
           [&](auto... out) { instance.EnumeratePhysicalDevices(instance.handle, out...); })) {
    Adapter& adapter = adapters.emplace_back();
    adapter.instance = &instance;
    adapter.handle = handle;
    adapter.position = adapters.size();
    Inspector(adapter).run();
  }
  std::ranges::sort(adapters, {}, [](const Adapter& adapter) {
    return std::tuple(!adapter.refusal.empty(), rank_of(adapter.properties.deviceType), ~adapter.memory_bytes,
                      adapter.position);
  });
  return adapters;
}

}  // namespace anywarp::runtime::vk
