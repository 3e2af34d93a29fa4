#include "runtime/device/cpu/cpu_device.h"

#include "runtime/device/cpu/cpu_kernel.h"
#include "runtime/device/cpu/cpu_queue.h"
#include "runtime/device/cpu/cpu_virtual_memory.h"
#include "runtime/device/cpu/heap.h"
#include "runtime/device/cpu/split.h"

namespace anywarp::runtime::cpu {
namespace {

Capabilities capabilities_of(const HostMachine& machine) {
  return {.name = machine.model.empty() ? "anywarp CPU" : fmt::format("anywarp CPU ({})", machine.model),
          .processors = machine.cores,
          .clock_khz = machine.clock_khz,
          .cache_bytes = machine.cache_bytes,
          .memory_bytes = machine.memory_bytes,
          .code_identity = "cpu\n" + machine.features};
}

class CpuDevice final : public Device {
 public:
  // The heap leaves an eighth of the free memory to the program itself.
  explicit CpuDevice(HostMachine machine)
      : machine_(std::move(machine)),
        capabilities_(capabilities_of(machine_)),
        heap_(machine_.available_bytes / 8 * 7) {}

  const Capabilities& capabilities() const override { return capabilities_; }
  std::unique_ptr<Memory> allocate(size_t bytes) override { return heap_.allocate(bytes); }
  std::unique_ptr<Memory> allocate_on_host(size_t bytes) override {
    return heap_.allocate(bytes, Heap::Writers::HostToo);
  }
  size_t free_bytes() const override { return heap_.free_bytes(); }
  VirtualMemory& virtual_memory() override { return *virtual_memory_; }
  Sharing* sharing() override { return sharing_.get(); }

  std::unique_ptr<LoadedKernel> load(const KernelImage& image, KernelBindings bindings) override {
    return std::make_unique<CpuKernel>(image, std::move(bindings));
  }

  std::shared_ptr<Queue> create_queue(std::shared_ptr<FaultSignal> faults) override {
    const std::lock_guard lock(engine_mutex_);
    if (engine_ == nullptr) engine_ = new Engine(machine_.cores, machine_.cpus);
    return std::make_shared<CpuQueue>(*engine_, std::move(faults));
  }

 private:
  const HostMachine machine_;
  const Capabilities capabilities_;
  Heap heap_;
  const std::unique_ptr<VirtualMemory> virtual_memory_ = make_virtual_memory(heap_);
  const std::unique_ptr<Sharing> sharing_ = make_sharing(heap_);
  std::mutex engine_mutex_;
  Engine* engine_ = nullptr;
};

}  // namespace

unsigned count_cpu_devices() { return count_host_parts(); }

std::unique_ptr<Device> open_cpu_device(unsigned index) {
  std::vector<HostMachine> parts = split_host_machine();
  const size_t count = parts.size();
  if (index >= count) {
    reject(CUDA_ERROR_NO_DEVICE, "there is no device 'cpu:{}'; the cores form {}, and {} sets that number",
           index, count, kSplitVariable);
  }
  return std::make_unique<CpuDevice>(std::move(parts[index]));
}

}  // namespace anywarp::runtime::cpu
