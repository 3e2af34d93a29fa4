#include "runtime/device/vulkan/pipeline.h"

#include "runtime/device/vulkan/settings.h"
#include "runtime/device/vulkan/spirv_validator.h"
#include "runtime/digest.h"

namespace anywarp::runtime::vk {
namespace {

// A VkPipelineCache for one pipeline, so that the kernel cache can share, check and evict it like any entry.
class SavedWork {
 public:
  SavedWork(const Gpu& gpu, KernelCache& cache, const std::string& code)
      : gpu_(gpu),
        cache_(cache),
        key_(digest(fmt::format("pipeline {} {} {}", gpu.adapter.identity, gpu.adapter.target.subgroup_lanes,
                                digest(code)))) {
    const std::optional<KernelImage> saved = cache.find(key_);
    auto info = structure<VkPipelineCacheCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO);
    if (saved) {
      info.initialDataSize = saved_bytes_ = saved->compiled.code.size();
      info.pInitialData = saved->compiled.code.data();
    }
    check(gpu.api.CreatePipelineCache(gpu.device, &info, nullptr, &handle_), "create a pipeline cache");
  }
  SavedWork(const SavedWork&) = delete;
  SavedWork& operator=(const SavedWork&) = delete;
  ~SavedWork() {
    if (!gpu_.abandoned) gpu_.api.DestroyPipelineCache(gpu_.device, handle_, nullptr);
  }

  VkPipelineCache handle() const { return handle_; }

  void save() const {
    size_t bytes = 0;
    if (gpu_.api.GetPipelineCacheData(gpu_.device, handle_, &bytes, nullptr) != VK_SUCCESS) return;
    if (bytes <= saved_bytes_) return;
    CompiledKernel entry = {{}, std::string(bytes, '\0')};
    if (gpu_.api.GetPipelineCacheData(gpu_.device, handle_, &bytes, entry.code.data()) != VK_SUCCESS) return;
    entry.code.resize(bytes);
    cache_.store(key_, entry);
  }

 private:
  const Gpu& gpu_;
  KernelCache& cache_;
  const std::string key_;
  size_t saved_bytes_ = sizeof(VkPipelineCacheHeaderVersionOne) + sizeof(uint32_t);  // as good as nothing
  VkPipelineCache handle_ = VK_NULL_HANDLE;
};

void check_limits(const Adapter& adapter, const gpu::Metadata& metadata, const std::string& name) {
  const VkPhysicalDeviceLimits& limits = adapter.properties.limits;
  const uint32_t most = std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]);
  if (metadata.invocations <= most) return;
  reject(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
         "kernel {} needs workgroups of {}, and this Vulkan device allows {}; use smaller blocks, or the CPU",
         name, metadata.invocations, most);
}

VkResult create(const Gpu& gpu, const std::string& code, uint32_t invocations, VkPipelineCache cache,
                VkPipeline& pipeline) {
  const Adapter& adapter = gpu.adapter;
  VkComputePipelineCreateInfo info = pipeline_info(gpu.layout);
  if (adapter.features.statistics.pipelineExecutableInfo != 0)
    info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                 VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  if (adapter.features.sizes.computeFullSubgroups != 0 && invocations % adapter.target.subgroup_lanes == 0)
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr,
      adapter.target.subgroup_lanes};
  if (adapter.sets_subgroup_size) chain(info.stage, size);
  return compile_shader(gpu, code, info, cache, pipeline);
}

VkPipelineExecutableInfoKHR executable_of(VkPipeline pipeline) {
  return {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline, 0};
}

}  // namespace

VkComputePipelineCreateInfo pipeline_info(VkPipelineLayout layout) {
  auto info = structure<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.layout = layout;
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.pName = "main";
  return info;
}

VkResult compile_shader(const Gpu& gpu, const std::string& code, VkComputePipelineCreateInfo info,
                        VkPipelineCache cache, VkPipeline& pipeline) {
  auto source = structure<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  source.codeSize = code.size();
  source.pCode = reinterpret_cast<const uint32_t*>(code.data());
  VkResult result = gpu.api.CreateShaderModule(gpu.device, &source, nullptr, &info.stage.module);
  if (result != VK_SUCCESS) return result;
  result = gpu.api.CreateComputePipelines(gpu.device, cache, 1, &info, nullptr, &pipeline);
  gpu.api.DestroyShaderModule(gpu.device, info.stage.module, nullptr);
  return result;
}

Pipeline::Pipeline(const Gpu& gpu, KernelCache& cache, const CompiledKernel& kernel, KernelBindings bindings)
    : gpu_(gpu), metadata_(kernel.metadata.gpu), bindings_(std::move(bindings)) {
  gpu.require_driver();
  if (!kernel.code.starts_with("\x03\x02\x23\x07"))
    fail(ErrorKind::Internal, "the code of kernel {} is not SPIR-V", bindings_.name);
  check_limits(gpu.adapter, metadata_, bindings_.name);
  validate_if_asked(kernel.code, bindings_.name);
  const SavedWork saved(gpu, cache, kernel.code);
  const auto created = std::make_shared<std::pair<VkResult, VkPipeline>>();
  gpu.call_unless_abandoned(
      [&gpu, created, code = kernel.code, invocations = metadata_.invocations, cache = saved.handle()] {
        created->first = create(gpu, code, invocations, cache, created->second);
      });
  gpu.require_driver();
  if (created->first != VK_SUCCESS) {
    reject(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "the Vulkan driver could not compile kernel {}: {}",
           bindings_.name, name_of(created->first));
  }
  handle_ = created->second;
  saved.save();
}

Pipeline::~Pipeline() {
  if (!gpu_.abandoned) gpu_.api.DestroyPipeline(gpu_.device, handle_, nullptr);
}

std::vector<std::pair<std::string, uint64_t>> Pipeline::statistics() const {
  std::vector<std::pair<std::string, uint64_t>> result;
  if (gpu_.adapter.features.statistics.pipelineExecutableInfo == 0) return result;
  const VkPipelineExecutableInfoKHR executable = executable_of(handle_);
  for (const VkPipelineExecutableStatisticKHR& statistic : enumerate(
           [&](auto... out) {
             gpu_.api.GetPipelineExecutableStatisticsKHR(gpu_.device, &executable, out...);
           },
           structure<VkPipelineExecutableStatisticKHR>(
               VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR))) {
    if (statistic.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
      result.emplace_back(statistic.name, statistic.value.u64);
  }
  return result;
}

std::string Pipeline::listing() const {
  const VkPipelineExecutableInfoKHR executable = executable_of(handle_);
  const auto get = [&](auto... out) {
    gpu_.api.GetPipelineExecutableInternalRepresentationsKHR(gpu_.device, &executable, out...);
  };
  auto forms = enumerate(get, structure<VkPipelineExecutableInternalRepresentationKHR>(
                                  VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR));
  if (forms.empty()) return "";
  std::string text(forms.back().dataSize, '\0');
  forms.back().pData = text.data();
  auto count = static_cast<uint32_t>(forms.size());
  get(&count, forms.data());
  return text.substr(0, text.find('\0'));
}

}  // namespace anywarp::runtime::vk
