#include "api/library/queue.h"

namespace anywarp::library {

using api::reject;

namespace {

// 0 for an address that is not allocated.
unsigned long long buffer_id_of(CUdeviceptr address) {
  unsigned long long id = 0;
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  void* result = &id;
  cuPointerGetAttributes(1, &attribute, &result, address);
  return id;
}

}  // namespace

CUfunction Kernels::function(std::string_view name, unsigned long long context_id) {
  const std::lock_guard lock(mutex_);
  Loaded& loaded = by_context_[context_id];
  if (const auto found = loaded.functions.find(name); found != loaded.functions.end()) return found->second;
  if (loaded.module == nullptr)
    check(api::driver_extension().load_module_lazily(&loaded.module, ptx_.data(), {}));
  std::string key(name);
  CUfunction function = nullptr;
  check(cuModuleGetFunction(&function, loaded.module, key.c_str()));
  return loaded.functions[std::move(key)] = function;
}

Queue::Queue(CUstream stream) : stream_(stream), context_id_(open_device()) {
  check(api::driver_extension().task_workers(stream, &workers_));
}

bool Queue::is_capturing() const {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  check(cuStreamIsCapturing(stream_, &status));
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

void Queue::launch_with(Kernels& kernels, std::string_view name, LaunchShape shape,
                        const void* const* arguments) const {
  if (shape.blocks <= 0) return;
  if (shape.blocks > INT32_MAX)
    reject(CUDA_ERROR_NOT_SUPPORTED, "{} blocks of threads are too much for one call", shape.blocks);
  check(cuLaunchKernel(kernels.function(name, context_id_), shape.blocks, 1, 1, shape.threads_x,
                       shape.threads_y, 1, shape.shared_bytes, stream_, const_cast<void**>(arguments),
                       nullptr));
}

void Queue::copy(void* to, const void* from, size_t bytes) const {
  if (bytes == 0) return;
  check(
      cuMemcpyAsync(reinterpret_cast<CUdeviceptr>(to), reinterpret_cast<CUdeviceptr>(from), bytes, stream_));
}

void Queue::clear(void* memory, size_t bytes) const {
  if (bytes != 0) check(cuMemsetD8Async(reinterpret_cast<CUdeviceptr>(memory), 0, bytes, stream_));
}

void Queue::forbid_capture() const {
  if (is_capturing()) reject(CUDA_ERROR_NOT_SUPPORTED, "a result for the host cannot be captured");
}

void Queue::fetch(void* host, const void* device, size_t bytes) const {
  forbid_capture();
  copy(host, device, bytes);
  wait();
}

const char* Queue::keep_message(const char* message) {
  thread_local std::string kept;
  return (kept = message).c_str();
}

Scratch::Scratch(const Queue& queue, size_t bytes, std::span<std::byte> offered) : stream_(queue.stream()) {
  if (offered.size() < bytes) check(cuMemAllocAsync(&own_, bytes, stream_));
  data_ = own_ != 0 ? reinterpret_cast<std::byte*>(own_) : offered.data();
}

Scratch::~Scratch() {
  if (own_ != 0) cuMemFreeAsync(own_, stream_);
}

DeviceMemory::DeviceMemory(size_t bytes) {
  if (bytes == 0) return;
  const RelaxedCapture relaxed;
  check(cuMemAlloc(&address_, bytes));
  buffer_id_ = buffer_id_of(address_);
}

DeviceMemory& DeviceMemory::operator=(DeviceMemory&& other) noexcept {
  std::swap(address_, other.address_);
  std::swap(buffer_id_, other.buffer_id_);
  return *this;
}

// After a reset of the device, the address is free or someone else's.
DeviceMemory::~DeviceMemory() {
  if (address_ == 0 || buffer_id_of(address_) != buffer_id_) return;
  const RelaxedCapture relaxed;
  cuMemFree(address_);
}

}  // namespace anywarp::library
