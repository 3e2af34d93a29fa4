#pragma once

#include <cuda.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

#include "contract/operand.h"

namespace anywarp::runtime {
class Observer;
struct Observers;
}  // namespace anywarp::runtime

// What libcuda offers to anywarp's other libraries beyond the driver API. Not for programs.
namespace anywarp::api {

// One exported function.
struct EntryPoint {
  const char* name;
  const char* parameter_names;  // separated by ", "; null keeps the function out of the trace
  bool per_thread_stream;       // whether stream 0 means the calling thread's own
  std::atomic<unsigned> messages = 0;
};

// Host work: run(work, index) for each index below `count`, in any order. On the CPU device the workers run
// it, with 32 MiB of stack, and a bad address abandons `run` in the middle. On another, one host thread does.
struct SharedTasks {
  uint64_t count;
  const char* (*run)(const void* work, uint64_t index);  // returns null, or why it has failed
  // Kept until the tasks have run, or their graph has gone. Its destructor may not call the driver.
  std::shared_ptr<const void> work;
  std::span<const Operand> operands = {};  // what they read comes first
  bool may_block = false;  // one host thread runs them on the CPU device too, so that they hold up no worker
};

// The earlier form of SharedTasks.
struct HostTasks {
  uint64_t count;
  void (*run)(const void* arguments, uint64_t index);
  const void* arguments;  // copied, so plain bytes
  size_t argument_bytes;
};

// A call that queues work of its own on the HIP device's hipStream_t, at its turn in a stream.
struct HipWork {
  const char* (*enqueue)(const void* arguments, void* stream);  // returns null, or why it has failed
  const void* arguments;                                        // copied, so plain bytes
  size_t argument_bytes;
};

struct DriverExtension {
  // The calling thread's outermost entry point, or null. Driver calls made on its behalf take its name in
  // messages, and its meaning of stream 0.
  EntryPoint** (*current_entry)();
  // Initialises the driver, and makes device 0's primary context current unless another one is.
  CUresult (*use_runtime_context)(unsigned long long* context_id);
  // These two initialise the driver too. The first starts no context; the second starts the primary one.
  CUresult (*runtime_device)(CUdevice* device);
  CUresult (*runtime_primary_context)(CUcontext* context, CUdevice device);
  // The current context's fault, if it has one.
  CUresult (*context_status)();
  // cuModuleLoadData, but function bodies are not read until they are launched. It shares the managed
  // variables of `twins`, the image's modules in other contexts.
  CUresult (*load_module_lazily)(CUmodule* module, const void* image, std::span<const CUmodule> twins);
  // cuModuleUnload, but a module that has gone with its context, or with a fork, is not an error.
  CUresult (*unload_module_if_loaded)(CUmodule module);
  // How many workers run the stream's tasks; 0 if its device is not the host.
  CUresult (*task_workers)(CUstream stream, unsigned* count);
  CUresult (*submit_tasks)(CUstream stream, const HostTasks* tasks);
  // Such as "gfx942"; null unless the stream's device is the HIP device.
  CUresult (*amd_chip)(CUstream stream, const char** name);
  CUresult (*submit_hip_work)(CUstream stream, const HipWork* work);
  // Queues or captures tasks, as a launch would be.
  CUresult (*submit_shared_tasks)(CUstream stream, const SharedTasks* tasks);
  runtime::Observers* observers;
};

}  // namespace anywarp::api

// The name changes with any layout above, so the loader refuses a libcuda that is too old. Entries are only
// added at the end, so libcuda keeps the earlier names, for programs that are tied to an earlier install.
extern "C" __attribute__((visibility("default")))
const anywarp::api::DriverExtension anywarpDriverExtension_v4;

namespace anywarp::api {

inline const DriverExtension& driver_extension() { return anywarpDriverExtension_v4; }

}  // namespace anywarp::api
