#pragma once

#include <memory>
#include <mutex>

#include "runtime/allocation_map.h"
#include "runtime/compiler_client.h"
#include "runtime/context.h"
#include "runtime/event.h"
#include "runtime/handle_table.h"
#include "runtime/images.h"
#include "runtime/module.h"

namespace anywarp::runtime {

// An object and the context that it belongs to.
template <typename T>
struct InContext {
  std::shared_ptr<Context> context;
  std::shared_ptr<T> object;

  T* operator->() const { return object.get(); }
  T& operator*() const { return *object; }
};

struct Function : InContext<Module> {
  Kernel* kernel = nullptr;
};

// The process's device, and everything that the program has made on it. It is never destroyed, so CUDA works
// in static destructors and exit handlers.
class Platform {
 public:
  // Opens the device that ANYWARP_DEVICE names, unless it is open.
  static void initialize();
  // Throws before initialize(), and in a process forked after it, which has none of our threads.
  static Platform& get();
  static bool is_usable();

  Device& device() const { return *device_; }
  std::shared_ptr<Context> create_context(unsigned flags, CUcontext handle = new_handle<CUcontext>());
  // Waits for its work, and frees all that belongs to it.
  void destroy_context(CUcontext handle);
  InContext<Module> load_module(const std::shared_ptr<Context>& context, std::string ptx);

  AllocationMap allocations;
  ImageTables images;
  HandleTable<CUcontext, std::shared_ptr<Context>> contexts{"context", CUDA_ERROR_INVALID_CONTEXT};
  HandleTable<CUstream, InContext<Stream>> streams{"stream"};
  HandleTable<CUevent, InContext<Event>> events{"event"};
  HandleTable<CUmodule, InContext<Module>> modules{"module"};
  HandleTable<CUfunction, Function> functions{"function"};

 private:
  explicit Platform(std::unique_ptr<Device> device);

  const std::unique_ptr<Device> device_;
  KernelCache cache_;
  const CompilerClient compiler_;
};

}  // namespace anywarp::runtime
