#pragma once

#include <cuda.h>

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "api/common/entry.h"

// How a math library queues kernels and host work.
namespace anywarp::library {

// Ends the call with the driver's error, whose message the driver has printed.
inline void check(CUresult result) {
  if (result != CUDA_SUCCESS) throw api::Failure(result, "");
}

// Makes sure that the thread has a current context, and returns its id.
inline unsigned long long open_device() {
  unsigned long long id = 0;
  check(api::driver_extension().use_runtime_context(&id));
  return id;
}

constexpr int64_t divide_up(int64_t count, int64_t size) { return (count + size - 1) / size; }

// The kernels of one embedded PTX module, which each context loads at its first use. Make one with `new`, and
// keep it for good.
class Kernels {
 public:
  explicit Kernels(std::string_view ptx) : ptx_(ptx) {}
  CUfunction function(std::string_view name, unsigned long long context_id);

 private:
  struct Loaded {
    CUmodule module = nullptr;
    std::map<std::string, CUfunction, std::less<>> functions;
  };

  std::string_view ptx_;
  std::mutex mutex_;
  // A module goes with its context, whose id is never used again.
  std::map<unsigned long long, Loaded> by_context_;
};

// A kernel is compiled again for each shape of block, so use few.
struct LaunchShape {
  int64_t blocks;  // none does nothing
  unsigned threads_x = 256, threads_y = 1;
  unsigned shared_bytes = 0;
};

// Where one call sends its work: a stream of the current context.
class Queue {
 public:
  explicit Queue(CUstream stream);

  CUstream stream() const { return stream_; }
  unsigned long long context_id() const { return context_id_; }
  // 0 unless the device is the host.
  unsigned workers() const { return workers_; }
  bool is_capturing() const;
  // For a call that returns a result in host memory.
  void forbid_capture() const;

  // Each argument must have exactly its parameter's type.
  template <typename... Arguments>
  void launch(Kernels& kernels, std::string_view name, LaunchShape shape,
              const Arguments&... arguments) const {
    const void* const pointers[] = {&arguments...};
    launch_with(kernels, name, shape, pointers);
  }

  // Calls task(index) for each index below `count`, in stream order, as api::SharedTasks describes. An
  // exception fails the context, as a kernel's fault does. Only where the device is the host may a task touch
  // device memory; HostView serves elsewhere.
  template <typename Task>
  void run_tasks(uint64_t count, Task task, std::span<const Operand> operands = {},
                 bool may_block = false) const {
    if (count == 0) return;
    const auto run = [](const void* work, uint64_t index) -> const char* {
      try {
        (*static_cast<const Task*>(work))(index);
        return nullptr;
      } catch (const std::exception& error) {
        return keep_message(error.what());
      }
    };
    const api::SharedTasks tasks = {count, run, std::make_shared<const Task>(std::move(task)), operands,
                                    may_block};
    check(api::driver_extension().submit_shared_tasks(stream_, &tasks));
  }

  // Between any two kinds of memory. To or from pageable memory, as in CUDA, it may wait.
  void copy(void* to, const void* from, size_t bytes) const;
  // Copies the values now, and to the device in stream order. A capture keeps them.
  template <typename T>
  void upload(T* to, std::vector<T> values) const {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
    copy(to, kept->data(), kept->size() * sizeof(T));
    if (is_capturing()) run_tasks(1, [kept](uint64_t) {});
  }
  void clear(void* memory, size_t bytes) const;
  void wait() const { check(cuStreamSynchronize(stream_)); }
  // Waits for the stream, for a result that the call returns. Rejects a capture.
  void fetch(void* host, const void* device, size_t bytes) const;

 protected:
  void launch_with(Kernels& kernels, std::string_view name, LaunchShape shape,
                   const void* const* arguments) const;

 private:
  static const char* keep_message(const char* message);

  CUstream stream_;
  unsigned long long context_id_;
  unsigned workers_ = 0;
};

// A stream that is ordered with none of the program's.
class PrivateStream {
 public:
  PrivateStream() {
    open_device();
    check(cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING));
  }
  PrivateStream(const PrivateStream&) = delete;
  PrivateStream& operator=(const PrivateStream&) = delete;
  ~PrivateStream() { cuStreamDestroy(stream_); }

  Queue queue() const { return Queue(stream_); }

 private:
  CUstream stream_ = nullptr;
};

// Device memory for the work that is queued during its life: the offered memory if that is enough, or else an
// allocation in stream order.
class Scratch {
 public:
  Scratch(const Queue& queue, size_t bytes, std::span<std::byte> offered = {});
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  template <typename T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(data_);
  }

 private:
  CUstream stream_;
  CUdeviceptr own_ = 0;
  std::byte* data_;
};

// Device memory that outlives a call, such as a plan's. Freeing it waits for the work that uses it.
class DeviceMemory {
 public:
  DeviceMemory() = default;
  explicit DeviceMemory(size_t bytes);
  DeviceMemory(DeviceMemory&& other) noexcept { *this = std::move(other); }
  DeviceMemory& operator=(DeviceMemory&& other) noexcept;
  ~DeviceMemory();

  template <typename T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(address_);
  }

 private:
  CUdeviceptr address_ = 0;
  unsigned long long buffer_id_ = 0;
};

// Allocating and freeing do not disturb a capture, but its default mode forbids them. This allows them.
class RelaxedCapture {
 public:
  RelaxedCapture() { cuThreadExchangeStreamCaptureMode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { cuThreadExchangeStreamCaptureMode(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

// For `anywarp check`: tasks read or write all of these bytes.
inline Operand contiguous(const char* role, bool is_written, const void* start, size_t bytes) {
  return {role, is_written, reinterpret_cast<uint64_t>(start), bytes, 1, bytes, 1, 0};
}

}  // namespace anywarp::library
