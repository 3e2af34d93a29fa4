#include "runtime/device/vulkan/vulkan_device.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime/device/vulkan/driver_threads.h"
#include "runtime/device/vulkan/probe.h"
#include "runtime/device/vulkan/session.h"
#include "runtime/device/vulkan/settings.h"
#include "support/debug_options.h"

namespace anywarp::runtime::vk {
namespace {

// What the process has of Vulkan. Never destroyed.
struct Drivers {
  static Drivers& get() {
    static auto* instance = new Drivers;
    return *instance;
  }

  // A software driver's threads belong to its instance, so after a crash only a new instance will do.
  void start() {
    const StartingDriver marker(++generation);
    adapters = list_adapters(*instances.emplace_back(std::make_unique<Instance>()));
  }

  const std::vector<Adapter>& list() {
    if (instances.empty()) start();
    return adapters;
  }

  Session& open(const Adapter& adapter) {
    if (is_closed)
      reject(CUDA_ERROR_DEINITIALIZED, "the process is exiting, and the Vulkan driver has shut down");
    sessions.push_back(new Session(adapter, generation));
    // Handlers run in reverse order, so this one precedes those of the drivers that have been loaded.
    std::atexit([] { get().close(); });
    return *sessions.back();
  }

  void close() {
    if (getpid() != process) return;
    const std::lock_guard lock(mutex);
    if (std::exchange(is_closed, true)) return;
    for (Session* session : sessions) session->engine.close();
  }

  void settle() {
    if (gettid() != process) return;
    const std::lock_guard lock(mutex);
    for (Session* session : sessions) session->engine.settle();
  }

  const pid_t process = getpid();
  std::mutex mutex;
  uint32_t generation = 0;
  std::vector<std::unique_ptr<Instance>> instances;
  std::vector<Adapter> adapters;
  std::vector<Session*> sessions;
  bool is_closed = false;
};

// A driver's static objects may be destroyed before any exit handler of ours runs, but not before the main
// thread's own objects. So queued work stops there, and the program's static destructors can still queue
// more.
void settle_when_main_thread_exits() {
  struct Watch {
    ~Watch() { Drivers::get().settle(); }
  };
  thread_local const Watch watch;
}

Capabilities capabilities_of(const Adapter& adapter) {
  const bool imports = adapter.import_alignment != 0;
  return {.name = fmt::format("anywarp Vulkan ({})", adapter.properties.deviceName),
          .processors = adapter.processors,
          .clock_khz = 1'000'000,  // Vulkan does not say
          .memory_bytes = adapter.memory_bytes,
          .code_identity = "vulkan",
          .is_host = false,
          .is_integrated = adapter.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
          .maps_host_memory = imports,
          .has_virtual_memory = imports};
}

std::string describe(const vulkan::FloatTraits& format, bool divides) {
  if (!format.supported) return "absent";
  std::vector<const char*> emulated;
  if (!format.keeps_subnormals) emulated.push_back("subnormals");
  if (!format.fuses_fma) emulated.push_back("fma");
  if (divides && !format.divides_exactly) emulated.push_back("division");
  if (divides && !format.has_exact_root) emulated.push_back("square root");
  return emulated.empty() ? "exact" : fmt::format("lacks exact {}", fmt::join(emulated, ", "));
}

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(const Adapter& adapter)
      : adapter_(adapter),
        capabilities_(capabilities_of(adapter)),
        cache_(debug_options().no_cache ? "" : KernelCache::default_folder(),
               KernelCache::default_limit_bytes()) {}

  const Capabilities& capabilities() const override { return capabilities_; }
  size_t free_bytes() const override { return session().allocator.free_bytes(); }
  std::unique_ptr<Memory> allocate(size_t bytes) override {
    return session().allocator.allocate(Pool::Device, bytes);
  }

  std::unique_ptr<Memory> allocate_on_host(size_t bytes) override {
    see_hidden_pages();
    return session().allocator.allocate(Pool::Window, bytes);
  }

  std::unique_ptr<Memory> register_host_memory(Address start, size_t bytes) override {
    return session().allocator.import(start, bytes);
  }

  VirtualMemory& virtual_memory() override {
    if (!capabilities_.maps_host_memory)
      reject(CUDA_ERROR_NOT_SUPPORTED,
             "this Vulkan driver cannot map host memory, so it has no virtual memory");
    return session().mapped;
  }

  Sharing* sharing() override { return adapter_.shares_memory ? &session().mapped : nullptr; }

  Target target() override {
    const std::lock_guard lock(target_mutex_);
    if (!target_) target_ = probe_target(session(), cache_);
    return {.vulkan = &*target_};
  }

  AddressRange host_addresses() const override {
    const HostWindow& window = session().allocator.window();
    return window.needs_translation() || !capabilities_.maps_host_memory ? window.used_range()
                                                                         : AddressRange{};
  }

  std::unique_ptr<LoadedKernel> load(const KernelImage& image, KernelBindings bindings) override {
    auto pipeline = std::make_unique<Pipeline>(session().gpu, cache_, image.compiled, std::move(bindings));
    for (const auto& [name, value] : pipeline->statistics())
      fmt::print(stderr, "anywarp: kernel {}: {}: {}\n", pipeline->bindings().name, name, value);
    return pipeline;
  }

  std::shared_ptr<Queue> create_queue(std::shared_ptr<FaultSignal> faults) override {
    if (session().gpu.lost && !faults->raised()) replace_session();
    return session().engine.create_queue(std::move(faults));
  }

  std::vector<Detail> details() override {
    const vulkan::Target& target = *this->target().vulkan;
    const uint32_t version = adapter_.properties.apiVersion;
    return {{"kind", adapter_.kind()},
            {"driver", adapter_.driver},
            {"pci_address", adapter_.pci_address},
            {"vulkan_version",
             fmt::format("{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version))},
            {"subgroup_lanes", uint64_t{target.subgroup_lanes}},
            {"fast_shared_bytes", uint64_t{target.shared_bytes}},
            {"allocation_bytes", adapter_.max_allocation_bytes},
            {"managed_memory", capabilities_.maps_host_memory},
            {"shares_memory", adapter_.shares_memory},
            {"blocks_can_wait", target.interleaves_workgroups},
            {"warps_interleave", target.interleaves_subgroups},
            {"half", describe(target.f16, false)},
            {"float", describe(target.f32, true)},
            {"double", describe(target.f64, true)}};
  }

 private:
  // Opened at the first need, so that merely checking a choice of device is quick.
  Session& session() const {
    settle_when_main_thread_exits();
    if (Session* known = session_) return *known;
    const std::lock_guard lock(Drivers::get().mutex);
    if (session_ == nullptr) session_ = &Drivers::get().open(adapter_);
    return *session_;
  }

  void replace_session() {
    Drivers& drivers = Drivers::get();
    const std::lock_guard lock(drivers.mutex);
    if (drivers.is_closed || !session_.load()->gpu.lost) return;
    drivers.start();
    const auto same = std::ranges::find(drivers.adapters, adapter_.identity, &Adapter::identity);
    if (same == drivers.adapters.end()) reject(CUDA_ERROR_NO_DEVICE, "the Vulkan device has not come back");
    session_ = &drivers.open(*same);
  }

  const Adapter adapter_;
  const Capabilities capabilities_;
  KernelCache cache_;
  mutable std::atomic<Session*> session_ = nullptr;
  std::mutex target_mutex_;
  std::optional<vulkan::Target> target_;
};

}  // namespace

unsigned count_vulkan_devices() {
  const std::lock_guard lock(Drivers::get().mutex);
  return Drivers::get().list().size();
}

std::unique_ptr<Device> open_vulkan_device(unsigned index) {
  const std::lock_guard lock(Drivers::get().mutex);
  const std::vector<Adapter>& adapters = Drivers::get().list();
  if (adapters.empty()) reject(CUDA_ERROR_NO_DEVICE, "no Vulkan driver has found a device");
  if (index >= adapters.size())
    reject(CUDA_ERROR_NO_DEVICE, "there is no device 'vulkan:{}'; Vulkan has {}", index, adapters.size());
  const Adapter& adapter = adapters[index];
  if (!adapter.refusal.empty()) {
    reject(CUDA_ERROR_NO_DEVICE, "the Vulkan device {} cannot be used: {}", adapter.properties.deviceName,
           adapter.refusal);
  }
  return std::make_unique<VulkanDevice>(adapter);
}

}  // namespace anywarp::runtime::vk
