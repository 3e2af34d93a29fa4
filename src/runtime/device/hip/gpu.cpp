#include "runtime/device/hip/gpu.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace anywarp::runtime::hip {
namespace {

Properties read_properties(const Library& hip, int index) {
  Properties properties = {};
  hip.check(hip.GetDevicePropertiesR0600(&properties, index), "describe the GPU");
  *std::rbegin(properties.name) = *std::rbegin(properties.architecture) = '\0';
  return properties;
}

uint32_t read_attribute(const Library& hip, int index, Attribute attribute) {
  int value = 0;
  hip.check(hip.DeviceGetAttribute(&value, attribute, index), "describe the GPU");
  return std::max(value, 0);
}

const amd::Chip& chip_of(const Properties& properties) {
  if (const amd::Chip* chip = amd::find_chip(properties.architecture)) return *chip;
  reject(CUDA_ERROR_NO_DEVICE, "{} is a {}, and anywarp has code for {}; try --device vulkan",
         properties.name, properties.architecture, amd::chip_names());
}

Capabilities capabilities_of(const Library& hip, int index, const Properties& properties,
                             const amd::Chip& chip) {
  const uint32_t waves = amd::kSimdUnits * chip.waves;
  return {.name = fmt::format("anywarp AMD ({})", properties.name),
          .processors = std::max(1U, read_attribute(hip, index, kMultiprocessorCount)),
          .clock_khz = read_attribute(hip, index, kClockRate),
          .cache_bytes = read_attribute(hip, index, kL2CacheSize),
          .memory_bytes = properties.memory_bytes,
          .code_identity = amd::kCodeIdentity,
          .is_host = false,
          .is_integrated = read_attribute(hip, index, kIntegrated) != 0,
          .has_virtual_memory = false,
          .processor_blocks = waves,
          .processor_threads = waves * chip.wave_lanes,
          .processor_shared_bytes = chip.block_lds_bytes,
          .block_shared_bytes = chip.block_lds_bytes};
}

uint32_t tick_of(const Library& hip, int index) {
  constexpr uint32_t kUsualKhz = 100'000;
  const uint32_t khz = read_attribute(hip, index, kWallClockRate);
  return std::max(1U, 1'000'000 / (khz != 0 ? khz : kUsualKhz));
}

}  // namespace

Gpu::Gpu(const Library& hip, int index)
    : hip(hip),
      index(index),
      properties(read_properties(hip, index)),
      chip(chip_of(properties)),
      capabilities(capabilities_of(hip, index, properties, chip)),
      nanoseconds_per_tick(tick_of(hip, index)) {}

const Library& Gpu::enter() const {
  if (Library::is_closed) reject(CUDA_ERROR_DEINITIALIZED, "the process is exiting, and HIP has shut down");
  hip.check(hip.SetDevice(index), "select the GPU");
  return hip;
}

Handle Gpu::borrow(std::vector<void*>& spares, Result (*create)(void**, unsigned), unsigned flags,
                   const char* action) {
  std::unique_lock lock(mutex_);
  void* handle = nullptr;
  if (spares.empty()) {
    lock.unlock();
    enter().check(create(&handle, flags), action);
  } else {
    handle = spares.back();
    spares.pop_back();
  }
  return {handle, [this, &spares](void* returned) {
            const std::lock_guard held(mutex_);
            spares.push_back(returned);
          }};
}

Handle Gpu::borrow_stream() {
  return borrow(spare_streams_, hip.StreamCreateWithFlags, kStreamNonBlocking, "create a stream");
}

Handle Gpu::borrow_event(bool is_timed) {
  return borrow(is_timed ? spare_timed_events_ : spare_events_, hip.EventCreateWithFlags,
                is_timed ? 0 : kEventDisableTiming, "create an event");
}

// HIP gives only differences, as floats. Times that are close must stay exact, so the reference moves along.
uint64_t Gpu::time_of(const Handle& event) {
  constexpr float kMostMilliseconds = 100;
  // An event of another stream may be earlier than the first that is asked about.
  constexpr int64_t kOrigin = int64_t{1} << 56;
  const std::lock_guard lock(clock_mutex_);
  float milliseconds = 0;
  if (reference_)
    hip.check(hip.EventElapsedTime(&milliseconds, reference_.get(), event.get()), "time an event");
  const int64_t time = reference_time_ + std::llround(double{milliseconds} * 1e6);
  if (!reference_ || milliseconds > kMostMilliseconds) {
    reference_ = event;
    reference_time_ = time;
  }
  return kOrigin + time;
}

void Gpu::download(void* to, Address from, size_t bytes) {
  const Handle stream = borrow_stream();
  enter().check(hip.MemcpyAsync(to, pointer(from), bytes, kCopyByAddress, stream.get()), "copy memory");
  hip.check(hip.StreamSynchronize(stream.get()), "copy memory");
}

void Gpu::when_idle(std::function<void()> chore) {
  {
    const std::lock_guard lock(mutex_);
    chores_.push_back(std::move(chore));
  }
  do_chores_if_idle();
}

void Gpu::do_chores_if_idle() {
  if (!is_idle() || Library::is_closed) return;
  std::unique_lock lock(mutex_);
  const std::vector<std::function<void()>> due = std::exchange(chores_, {});
  lock.unlock();
  for (const auto& chore : due) chore();
}

}  // namespace anywarp::runtime::hip
