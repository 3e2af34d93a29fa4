// HIP_DOUBLE_CHIP, HIP_DOUBLE_VERSION and HIP_DOUBLE_DEVICES say what it claims to be.

#include "hip_double.h"

#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "hip_headers.h"

struct ihipStream_t {
  std::deque<std::function<void()>> work;
  uint64_t done = 0;

  void run_until(uint64_t count) {
    for (; done < count; ++done) {
      const std::function<void()> step = std::move(work.front());
      work.pop_front();
      step();
    }
  }
  uint64_t end() const { return done + work.size(); }
};

struct ihipEvent_t {
  bool is_timed;
  hipStream_t stream = nullptr;
  uint64_t position = 0;
  double milliseconds = 0;
};

// The start of the code object's kernel descriptor.
struct ihipModuleSymbol_t {
  uint32_t lds_bytes, private_bytes, argument_bytes;
};

struct ihipModule_t {
  ihipModuleSymbol_t kernel;
};

namespace hip_double {
namespace {

constexpr size_t kMemoryBytes = size_t{1} << 30;
constexpr int kProcessors = 3;
constexpr double kMillisecondsPerLaunch = 0.25;

struct State {
  std::recursive_mutex mutex;
  std::vector<Call> calls;
  std::function<void(const Launch&)> kernel;
  std::map<std::string, std::pair<int, int>> failures;
  std::set<hipStream_t> streams;
  std::set<const void*> handles;
  std::map<void*, void*> allocations;  // with what to free
  std::set<void*> registered;
  size_t launches = 0;
  bool is_held = false;
  bool misaligns = false;
};

State& state() {
  static auto* instance = new State;
  return *instance;
}

thread_local bool has_device = false;

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "HIP was misused: %s\n", what);
  std::abort();
}

int setting(const char* variable, int otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoi(text) : otherwise;
}

void finish_everything() {
  for (hipStream_t stream : state().streams) stream->run_until(stream->end());
}

hipError_t enter(const Call& call, const std::function<hipError_t()>& body) {
  const std::lock_guard lock(state().mutex);
  record(call);
  const int code = failure_of(call.name);
  if (code == 0) return body();
  // A GPU that reports an error from its work has stopped.
  if (call.name.ends_with("Synchronize") || call.name == "hipEventQuery") finish_everything();
  return static_cast<hipError_t>(code);
}

hipError_t act(const Call& call, const std::function<void()>& body) {
  return enter(call, [&] { return body(), hipSuccess; });
}

void push(hipStream_t stream, std::function<void()> step) {
  require(state().streams.contains(stream), "work for the null stream, or for one that does not exist");
  require(has_device, "work from a thread that has not chosen its device");
  stream->work.push_back(std::move(step));
}

hipError_t allocate(const Call& call, void** result, size_t bytes) {
  return enter(call, [&] {
    require(has_device, "an allocation by a thread that has not chosen its device");
    if (bytes > kMemoryBytes) return hipErrorOutOfMemory;
    char* base = static_cast<char*>(std::aligned_alloc(4096, (bytes + 8191) / 4096 * 4096));
    *result = base + (state().misaligns ? 256 : 0);
    std::memset(*result, 0xCD, std::min<size_t>(bytes, 4096));
    state().allocations[*result] = base;
    return hipSuccess;
  });
}

hipError_t release(const char* name, void* pointer) {
  return act({name}, [&] {
    finish_everything();
    require(state().allocations.contains(pointer), "freeing what was not allocated");
    std::free(state().allocations.extract(pointer).mapped());
  });
}

template <typename T>
hipError_t fill(const char* name, void* start, T value, size_t count, hipStream_t stream) {
  return act({name, stream, {count}},
             [&] { push(stream, [=] { std::fill_n(static_cast<T*>(start), count, value); }); });
}

ihipModuleSymbol_t read_descriptor(const char* image) {
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(image);
  require(header.e_machine == EM_AMDGPU && header.e_type == ET_DYN, "an image that is no linked code object");
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(image + header.e_shoff);
  const Elf64_Shdr* constants =
      std::find_if(sections, sections + header.e_shnum, [&](const Elf64_Shdr& section) {
        return std::strcmp(image + sections[header.e_shstrndx].sh_offset + section.sh_name, ".rodata") == 0;
      });
  return *reinterpret_cast<const ihipModuleSymbol_t*>(image + constants->sh_offset);
}

hipError_t launch(const char* name, hipFunction_t function, Launch launch, hipStream_t stream,
                  void** arguments) {
  return act({name, stream}, [&] {
    require(state().handles.contains(function), "a launch of a function that is not loaded");
    require(uint64_t{launch.grid[0]} * launch.block[0] <= UINT32_MAX, "a grid of 2^32 threads along x");
    require(function->lds_bytes + launch.dynamic_lds_bytes <= 65536, "more LDS than there is");
    launch.static_lds_bytes = function->lds_bytes;
    launch.argument.assign(static_cast<char*>(*arguments),
                           static_cast<char*>(*arguments) + function->argument_bytes);
    ++state().launches;
    push(stream, [launch] {
      if (state().kernel) state().kernel(launch);
    });
  });
}

}  // namespace

std::vector<Call> take_calls() {
  const std::lock_guard lock(state().mutex);
  return std::exchange(state().calls, {});
}

void record(const Call& call) {
  const std::lock_guard lock(state().mutex);
  state().calls.push_back(call);
}

int failure_of(const std::string& function) {
  const auto found = state().failures.find(function);
  return found != state().failures.end() && found->second.second-- == 0 ? found->second.first : 0;
}

void on_launch(std::function<void(const Launch&)> kernel) { state().kernel = std::move(kernel); }
void fail(const std::string& function, int code, int skipped) {
  state().failures[function] = {code, skipped};
}
void hold(bool is_held) { state().is_held = is_held; }
void misalign(bool is_on) { state().misaligns = is_on; }

}  // namespace hip_double

using namespace hip_double;

const char* hipGetErrorName(hipError_t error) {
  return error == hipErrorOutOfMemory ? "hipErrorOutOfMemory" : "hipErrorOfTheTest";
}

hipError_t hipRuntimeGetVersion(int* version) {
  return act({__func__}, [&] { *version = setting("HIP_DOUBLE_VERSION", 60342134); });
}

hipError_t hipGetDeviceCount(int* count) {
  return enter({__func__}, [&] {
    return (*count = setting("HIP_DOUBLE_DEVICES", 1)) != 0 ? hipSuccess : hipErrorNoDevice;
  });
}

hipError_t hipSetDevice(int device) {
  return act({__func__, nullptr, {static_cast<uint64_t>(device)}}, [] { has_device = true; });
}

hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600* properties, int /*device*/) {
  return act({__func__}, [&] {
    const char* chip = std::getenv("HIP_DOUBLE_CHIP");
    *properties = {};
    std::snprintf(properties->name, sizeof properties->name, "Test double");
    std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s",
                  chip != nullptr ? chip : "gfx942:sramecc+:xnack-");
    properties->totalGlobalMem = kMemoryBytes;
  });
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int /*device*/) {
  return act({__func__}, [&] {
    const std::map<int, int> values = {{hipDeviceAttributeMultiprocessorCount, kProcessors},
                                       {hipDeviceAttributeClockRate, 2'100'000},
                                       {hipDeviceAttributeL2CacheSize, 4 << 20},
                                       {hipDeviceAttributeIntegrated, 0},
                                       {hipDeviceAttributeWallClockRate, 25'000}};
    *value = values.at(attribute);
  });
}

hipError_t hipMemGetInfo(size_t* free, size_t* total) {
  return act({__func__}, [&] { *free = (*total = kMemoryBytes) / 2; });
}

hipError_t hipMalloc(void** pointer, size_t bytes) {
  return allocate({__func__, nullptr, {bytes}}, pointer, bytes);
}
hipError_t hipFree(void* pointer) { return release(__func__, pointer); }
hipError_t hipHostFree(void* pointer) { return release(__func__, pointer); }

hipError_t hipHostMalloc(void** pointer, size_t bytes, unsigned flags) {
  require(flags == (hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent),
          "pinned memory that is not coherent");
  return allocate({__func__, nullptr, {bytes}}, pointer, bytes);
}

hipError_t hipHostRegister(void* pointer, size_t /*bytes*/, unsigned flags) {
  require(flags == (hipHostRegisterPortable | hipHostRegisterMapped), "registered memory that is not mapped");
  return act({__func__}, [&] { require(state().registered.insert(pointer).second, "registering twice"); });
}

hipError_t hipHostUnregister(void* pointer) {
  return act({__func__}, [&] {
    require(state().registered.erase(pointer) != 0, "unregistering what is not registered");
  });
}

hipError_t hipHostGetDevicePointer(void** mapped, void* pointer, unsigned /*flags*/) {
  return act({__func__}, [&] { *mapped = pointer; });
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  require(kind == hipMemcpyDefault, "a copy that is not by address");
  return act({__func__, stream, {bytes}}, [&] { push(stream, [=] { std::memmove(to, from, bytes); }); });
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                            size_t height, hipMemcpyKind kind, hipStream_t stream) {
  require(kind == hipMemcpyDefault && width <= std::min(to_pitch, from_pitch),
          "a copy of rows that is not valid");
  return act({__func__, stream, {width, height}}, [&] {
    push(stream, [=] {
      for (size_t row = 0; row < height; ++row)
        std::memmove(static_cast<char*>(to) + row * to_pitch,
                     static_cast<const char*>(from) + row * from_pitch, width);
    });
  });
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
  return fill(__func__, to, value, count, stream);
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
  return fill(__func__, to, value, count, stream);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return fill(__func__, to, value, count, stream);
}

hipError_t hipMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                            hipStream_t stream) {
  return act({__func__, stream}, [&] {
    push(stream, [=] {
      for (size_t row = 0; row < height; ++row)
        std::memset(static_cast<char*>(to) + row * pitch, value, width);
    });
  });
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return act({__func__}, [&] {
    require(has_device, "loading by a thread that has not chosen its device");
    state().handles.insert(*module = new ihipModule_t{read_descriptor(static_cast<const char*>(image))});
  });
}

// It is kept, so that no other gets its address.
hipError_t hipModuleUnload(hipModule_t module) {
  return act({__func__}, [&] {
    for (hipStream_t stream : state().streams) require(stream->work.empty(), "unloading while there is work");
    require(state().handles.erase(module) != 0, "unloading what is not loaded");
  });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  require(std::strcmp(name, "anywarp_kernel") == 0, "a kernel of another name");
  return act({__func__}, [&] { *function = &module->kernel; });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned lds_bytes,
                                 hipStream_t stream, void** arguments, void** extra) {
  require(extra == nullptr, "arguments in both forms");
  return launch(__func__, function,
                {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, lds_bytes, 0, false, function, {}},
                stream, arguments);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                            unsigned grid_z, unsigned block_x, unsigned block_y,
                                            unsigned block_z, unsigned lds_bytes, hipStream_t stream,
                                            void** arguments) {
  return launch(__func__, function,
                {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, lds_bytes, 0, true, function, {}},
                stream, arguments);
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  require(flags == hipStreamNonBlocking && has_device,
          "a stream that waits for the null stream, or has no device");
  return act({__func__}, [&] { state().streams.insert(*stream = new ihipStream_t); });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return act({__func__, stream}, [&] { stream->run_until(stream->end()); });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned /*flags*/) {
  return act({__func__, stream},
             [&] { push(stream, [point = *event] { point.stream->run_until(point.position); }); });
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  return act({__func__},
             [&] { state().handles.insert(*event = new ihipEvent_t{(flags & hipEventDisableTiming) == 0}); });
}

// Time starts at a day, where a float of milliseconds is coarse, and passes only with launches.
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return act({__func__, stream}, [&] {
    require(state().handles.contains(event) && state().streams.contains(stream),
            "recording with a bad handle");
    const double since_first =
        state().launches == 0 ? 0 : 86'400'000 + kMillisecondsPerLaunch * state().launches;
    *event = {event->is_timed, stream, stream->end(), since_first};
  });
}

hipError_t hipEventQuery(hipEvent_t event) {
  return enter({__func__}, [&] {
    if (!state().is_held) event->stream->run_until(event->position);
    return event->stream->done >= event->position ? hipSuccess : hipErrorNotReady;
  });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return act({__func__}, [&] { event->stream->run_until(event->position); });
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  return act({__func__}, [&] {
    for (hipEvent_t event : {start, stop})
      require(event->is_timed && event->stream->done >= event->position, "timing an event that has no time");
    *milliseconds = static_cast<float>(stop->milliseconds - start->milliseconds);
  });
}
