#include "runtime/platform.h"

#include <pthread.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/check/checked_device.h"
#include "runtime/device/kernel_output.h"
#include "runtime/graph/capture.h"
#include "runtime/profile/observer.h"
#include "support/debug_options.h"
#include "support/prefix.h"

namespace anywarp::runtime {
namespace {

std::atomic<Platform*> instance = nullptr;
std::atomic<bool> forked = false;

void reject_if_forked() {
  if (!forked) return;
  reject(CUDA_ERROR_NOT_INITIALIZED,
         "CUDA cannot be used in a process that was forked after its parent began to use it; fork first, or "
         "exec");
}

// The program will not ask any more, but its user should know.
void report_unseen_fault(Context& context) {
  try {
    context.throw_if_faulted();
  } catch (const Failure& failure) {
    if (*failure.what() != '\0') std::fprintf(stderr, "anywarp: %s\n", failure.what());
  }
}

// As on a GPU, exit does not wait for running kernels.
void finish_at_exit() {
  if (!Platform::is_usable()) return;
  flush_kernel_output();
  for (const auto& context : Platform::get().contexts.values()) report_unseen_fault(*context);
}

}  // namespace

Platform::Platform(std::vector<VisibleDevice> devices)
    : devices_(std::move(devices)),
      cache_(debug_options().bypasses_cache() ? "" : KernelCache::default_folder(),
             KernelCache::default_limit_bytes()),
      compiler_(install_prefix() / "libexec/anywarp-compiler", cache_,
                device(0).capabilities().code_identity) {}

void Platform::initialize() {
  reject_if_forked();
  if (instance != nullptr) return;
  static std::mutex mutex;
  [[maybe_unused]] static const int watches_forks = pthread_atfork(nullptr, nullptr, [] { forked = true; });
  const std::lock_guard lock(mutex);
  if (instance != nullptr) return;
  const char* selector = std::getenv(kDeviceVariable);
  std::vector<VisibleDevice> devices = open_visible_devices(selector != nullptr ? selector : "");
  if (check::Checker* checker = check::Checker::active()) {
    for (VisibleDevice& visible : devices)
      visible.device = check::make_checked(*checker, std::move(visible.device));
  }
  instance = new Platform(std::move(devices));
  std::atexit(finish_at_exit);
}

Platform& Platform::get() {
  reject_if_forked();
  if (instance == nullptr) reject(CUDA_ERROR_NOT_INITIALIZED, "call cuInit first");
  return *instance;
}

bool Platform::is_usable() { return instance != nullptr && !forked; }

const VisibleDevice& Platform::visible_device(CUdevice ordinal) const {
  if (ordinal >= 0 && ordinal < device_count()) return devices_[ordinal];
  reject(CUDA_ERROR_INVALID_DEVICE, "there is no device {}; the {} is {}", ordinal,
         device_count() == 1 ? "only one" : "last", device_count() - 1);
}

CUdevice Platform::ordinal_of(const Allocation& allocation) const {
  if (allocation.device) return *allocation.device;
  const auto context = contexts.find(allocation.context);
  return context ? (*context)->ordinal : 0;
}

std::shared_ptr<Context> Platform::create_context(CUdevice ordinal, unsigned flags, CUcontext handle) {
  auto context = std::make_shared<Context>(handle, ordinal, device(ordinal), allocations, flags);
  contexts.insert(context, handle);
  if (Observer* observer = observers.of_contexts) observer->context_created(handle);
  return context;
}

void Platform::destroy_context(CUcontext handle) {
  contexts.at(handle)->drain();
  if (Observer* observer = observers.of_contexts) observer->context_ending(handle);
  const std::shared_ptr<Context> context = contexts.take(handle);
  report_unseen_fault(*context);
  const auto belongs = [&](const auto& entry) { return entry.context == context; };
  functions.erase_if(belongs);
  modules.erase_if(belongs);
  events.erase_if(belongs);
  streams.erase_if(belongs);
  images.erase_all_of(handle);
  abandon_captures(*context, nullptr);
  GraphMemory::free_all_of(handle);
  allocations.erase_all_of(handle);
}

InContext<Module> Platform::load_module(const std::shared_ptr<Context>& context, std::string ptx,
                                        std::span<const CUmodule> twins) {
  std::shared_ptr<Module> twin;
  for (CUmodule handle : twins) {
    if (const auto loaded = modules.find(handle)) twin = loaded->object;
  }
  InContext<Module> module = {context, std::make_shared<Module>(std::move(ptx), context->device(), compiler_,
                                                                allocations, context->handle, twin.get())};
  modules.insert(module, module->handle);
  return module;
}

}  // namespace anywarp::runtime
