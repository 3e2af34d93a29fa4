#pragma once

#include "runtime/device/vulkan/gpu.h"
#include "runtime/kernel_cache.h"

namespace anywarp::runtime::vk {

VkComputePipelineCreateInfo pipeline_info(VkPipelineLayout layout);
// `info` gets its module from the SPIR-V in `code`.
VkResult compile_shader(const Gpu& gpu, const std::string& code, VkComputePipelineCreateInfo info,
                        VkPipelineCache cache, VkPipeline& pipeline);

// A kernel's SPIR-V, compiled by the driver. What the driver can save of that work is kept in the cache.
class Pipeline final : public LoadedKernel {
 public:
  Pipeline(const Gpu& gpu, KernelCache& cache, const CompiledKernel& kernel, KernelBindings bindings);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() override;

  VkPipeline handle() const { return handle_; }
  const gpu::Metadata& metadata() const { return metadata_; }
  const KernelBindings& bindings() const { return bindings_; }
  // Such as registers and spills, in the driver's words. Empty without ANYWARP_VULKAN=statistics.
  std::vector<std::pair<std::string, uint64_t>> statistics() const;
  // The last of the driver's forms of the code, which is the nearest to the machine. It needs that word too.
  std::string listing() const;

 private:
  const Gpu& gpu_;
  const gpu::Metadata metadata_;
  const KernelBindings bindings_;
  VkPipeline handle_ = VK_NULL_HANDLE;
};

}  // namespace anywarp::runtime::vk
