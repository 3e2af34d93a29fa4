#include "runtime/device/hip/hip_device.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "runtime/device/hip/hip_queue.h"

namespace anywarp::runtime::hip {
namespace {

constexpr const char* kKernelDriver = "/dev/kfd";

std::string why_no_gpu() {
  if (access(kKernelDriver, R_OK | W_OK) != 0) {
    return errno == ENOENT
               ? fmt::format(
                     "{} is missing, so the amdgpu driver is not loaded, or a container was not given it",
                     kKernelDriver)
               : fmt::format("this user may not open {}; the group 'render' usually may", kKernelDriver);
  }
  for (const char* variable : {"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    if (const char* list = std::getenv(variable)) return fmt::format("{} is '{}'", variable, list);
  }
  return "rocminfo shows what ROCm sees";
}

class HipDevice final : public Device {
 public:
  explicit HipDevice(Engine& engine) : engine_(engine) {}

  const Capabilities& capabilities() const override { return engine_.gpu.capabilities; }
  size_t free_bytes() const override { return engine_.allocator.free_bytes(); }
  std::unique_ptr<Memory> allocate(size_t bytes) override {
    return engine_.allocator.allocate(Pool::Device, bytes);
  }
  std::unique_ptr<Memory> allocate_on_host(size_t bytes) override {
    return engine_.allocator.allocate(Pool::Host, bytes);
  }

  std::unique_ptr<Memory> register_host_memory(Address start, size_t bytes) override {
    return engine_.allocator.register_memory(start, bytes);
  }

  VirtualMemory& virtual_memory() override {
    reject(CUDA_ERROR_NOT_SUPPORTED, "the AMD device has no virtual memory");
  }

  Target target() override { return {.amd = &engine_.gpu.chip}; }
  AddressRange host_addresses() const override { return engine_.allocator.host_addresses(); }

  bool is_host_memory(Address address) const override {
    // A pointer may stand just past the end.
    return std::ranges::any_of(std::array{address, address - 1}, [&](Address near) {
      const std::optional<Allocator::Place> place = engine_.allocator.locate(near);
      return place && place->pool == Pool::Host;
    });
  }

  std::unique_ptr<LoadedKernel> load(const KernelImage& image, KernelBindings bindings) override {
    return std::make_unique<Code>(engine_.gpu, image.compiled, std::move(bindings));
  }

  std::shared_ptr<Queue> create_queue(std::shared_ptr<FaultSignal> faults) override {
    return std::make_shared<HipQueue>(engine_, std::move(faults));
  }

  std::vector<Detail> details() override {
    const Gpu& gpu = engine_.gpu;
    return {{"chip", std::string(gpu.chip.name)},
            {"wave_lanes", uint64_t{gpu.chip.wave_lanes}},
            {"matrix_instructions", gpu.chip.matrices != amd::MatrixUnit::None},
            {"hip_version", gpu.hip.version},
            {"hip_library", gpu.hip.path}};
  }

 private:
  Engine& engine_;
};

}  // namespace

unsigned count_hip_devices() {
  const Library& hip = Library::get();
  int count = 0;
  const Result result = hip.GetDeviceCount(&count);
  if (result == kSuccess && count > 0) return count;
  reject(CUDA_ERROR_NO_DEVICE, "HIP ({}) finds no AMD GPU{}: {}", hip.path,
         result == kSuccess || result == kNoDevice ? "" : ", with " + hip.describe(result), why_no_gpu());
}

std::unique_ptr<Device> open_hip_device(unsigned index) {
  const unsigned count = count_hip_devices();
  if (index >= count) reject(CUDA_ERROR_NO_DEVICE, "there is no device 'amd:{}'; HIP has {}", index, count);
  // Helper threads and pieces of memory may outlast the device, so its engine is never destroyed.
  return std::make_unique<HipDevice>(*new Engine{{Library::get(), static_cast<int>(index)}});
}

}  // namespace anywarp::runtime::hip
