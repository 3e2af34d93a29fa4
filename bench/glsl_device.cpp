// Runs the GLSL twins as a Vulkan program would: with a descriptor for each array, on the device that anywarp
// chooses. A process runs few of them, so their small objects are never destroyed.
#include <cstring>

#include "device.h"
#include "paths.h"
#include "runtime/device/backends.h"
#include "runtime/device/vulkan/batch.h"
#include "runtime/device/vulkan/pipeline.h"
#include "support/error.h"
#include "support/files.h"

#define CALL(name, ...) \
  reinterpret_cast<PFN_vk##name>(instance_.find(instance_.handle, "vk" #name))(__VA_ARGS__)

namespace anywarp::bench {
namespace {

using namespace runtime::vk;

constexpr uint32_t kPushBytes = 128;

Adapter chosen_adapter(const Instance& instance) {
  const char* selector = std::getenv(runtime::kDeviceVariable);
  const char* colon = selector != nullptr ? std::strchr(selector, ':') : nullptr;
  return list_adapters(instance).at(colon != nullptr ? std::stoul(colon + 1) : 0);
}

class GlslDevice : public Device {
 public:
  std::string description() override {
    return fmt::format("{}, {}", adapter_.properties.deviceName, adapter_.driver);
  }

  void load(const Workload& workload) override {
    workload_ = &workload;
    arrays_.clear();
    batch_.begin();
    for (const Array& array : workload.arrays) {
      const Place staging = batch_.borrow(Pool::Readback, array.bytes.size());
      std::memcpy(staging.on_host, array.bytes.data(), array.bytes.size());
      arrays_.push_back(allocator_.allocate(Pool::Device, array.bytes.size()));
      batch_.copy(arrays_.back()->place(), staging, array.bytes.size());
    }
    finish();
    batch_.release_memory();
  }

  void bind_kernels(std::string_view /*source*/) override {
    bound_.clear();
    for (const Launch& launch : workload_->launches) bound_.push_back(bind(launch));
  }

  void run() override {
    batch_.begin();
    for (const BoundLaunch& bound : bound_) {
      instance_.CmdBindPipeline(batch_.commands, VK_PIPELINE_BIND_POINT_COMPUTE, bound.pipeline);
      CALL(CmdBindDescriptorSets, batch_.commands, VK_PIPELINE_BIND_POINT_COMPUTE, bound.layout, 0, 1,
           &bound.set, 0, nullptr);
      instance_.CmdPushConstants(batch_.commands, bound.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, kPushBytes,
                                 bound.scalars.data());
      instance_.CmdDispatch(batch_.commands, bound.grid[0], bound.grid[1], bound.grid[2]);
      batch_.barrier();
    }
    finish();
  }

  std::string read(ArrayId array) override {
    const size_t bytes = workload_->arrays[array.index].bytes.size();
    batch_.release_memory();
    batch_.begin();
    const Place staging = batch_.borrow(Pool::Readback, bytes);
    batch_.copy(staging, arrays_[array.index]->place(), bytes);
    finish();
    return {reinterpret_cast<const char*>(staging.on_host), bytes};
  }

 private:
  struct BoundLaunch {
    std::array<unsigned, 3> grid;
    std::string scalars = {};
    VkDescriptorSet set = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkPipeline pipeline = VK_NULL_HANDLE;
  };

  void finish() {
    check(batch_.submit(timeline_, ++submissions_), "submit");
    if (const auto fault = timeline_.wait(submissions_)) fail(ErrorKind::System, "{}", fault->message);
  }

  BoundLaunch bind(const Launch& launch) {
    BoundLaunch bound = {launch.grid};
    std::vector<VkDescriptorBufferInfo> buffers;
    for (const Argument& argument : launch.arguments) {
      if (const auto* array = std::get_if<ArrayId>(&argument)) {
        const Place place = arrays_[array->index]->place();
        buffers.push_back({place.buffer, place.offset, workload_->arrays[array->index].bytes.size()});
        continue;
      }
      std::visit(
          [&](const auto& scalar) {
            bound.scalars.append(-bound.scalars.size() % sizeof scalar, '\0');
            bound.scalars.append(reinterpret_cast<const char*>(&scalar), sizeof scalar);
          },
          argument);
    }
    bound.scalars.resize(kPushBytes);
    VkDescriptorSetLayout bindings = create_set_layout(buffers.size());
    bound.set = create_set(bindings, buffers);
    const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, kPushBytes};
    const VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &bindings, 1, &range};
    check(instance_.CreatePipelineLayout(gpu_.device, &layout, nullptr, &bound.layout), "create a layout");
    bound.pipeline = create_pipeline(read_file(twin_path(launch.kernel)), bound.layout);
    return bound;
  }

  VkDescriptorSetLayout create_set_layout(uint32_t count) {
    std::vector<VkDescriptorSetLayoutBinding> bindings(count);
    for (uint32_t i = 0; i < count; ++i)
      bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    const VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  nullptr, 0, count, bindings.data()};
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    check(CALL(CreateDescriptorSetLayout, gpu_.device, &info, nullptr, &layout), "create a set's layout");
    return layout;
  }

  VkDescriptorSet create_set(VkDescriptorSetLayout layout,
                             const std::vector<VkDescriptorBufferInfo>& buffers) {
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       static_cast<uint32_t>(buffers.size())};
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                        VK_NULL_HANDLE, 1, &layout};
    check(CALL(CreateDescriptorPool, gpu_.device, &pool, nullptr, &info.descriptorPool), "create a pool");
    auto write = structure<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
    check(CALL(AllocateDescriptorSets, gpu_.device, &info, &write.dstSet), "create a set");
    write.descriptorCount = 1;
    write.descriptorType = size.type;
    for (const VkDescriptorBufferInfo& buffer : buffers) {
      write.pBufferInfo = &buffer;
      CALL(UpdateDescriptorSets, gpu_.device, 1, &write, 0, nullptr);
      ++write.dstBinding;
    }
    return write.dstSet;
  }

  VkPipeline create_pipeline(const std::string& code, VkPipelineLayout layout) {
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(compile_shader(gpu_, code, pipeline_info(layout), VK_NULL_HANDLE, pipeline), "compile a twin");
    return pipeline;
  }

  const Instance instance_;
  const Adapter adapter_ = chosen_adapter(instance_);
  Gpu gpu_{adapter_, 0};
  Allocator allocator_{gpu_};
  Batch batch_{gpu_, allocator_};
  Timeline timeline_{gpu_};
  uint64_t submissions_ = 0;
  const Workload* workload_ = nullptr;
  std::vector<std::unique_ptr<Piece>> arrays_;
  std::vector<BoundLaunch> bound_;
};

}  // namespace

std::unique_ptr<Device> open_glsl_device() { return std::make_unique<GlslDevice>(); }

}  // namespace anywarp::bench
