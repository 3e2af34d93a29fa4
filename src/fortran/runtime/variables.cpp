// The device variables of modules, which the host's stand for.
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "fortran/contract.h"
#include "fortran/runtime/runtime.h"

extern "C" void __cudaRegisterVar(void** handle, void* variable, const char* address, const char* name,
                                  int is_external, size_t bytes, int is_constant, int is_global);
extern "C" void __cudaRegisterManagedVar(void** handle, void** pointer, const char* address, const char* name,
                                         int is_external, size_t bytes, int is_constant, int is_global);
extern "C" char __cudaInitModule(void** handle);

namespace anywarp::fortran {
namespace {

struct Variables {
  struct Managed {
    void** handle;
    void* address;
  };
  struct Described {
    const char* descriptor;
    size_t bytes;
    std::map<int, std::string> sent = {};  // by device
  };

  static Variables& get() {
    static auto& variables = *new Variables;
    return variables;
  }

  std::mutex mutex;
  std::map<const void*, Managed> managed;
  std::vector<Described> described;
};

}  // namespace

// Kernels that are queued must see the earlier state, and later ones the new.
void send_descriptors() {
  Variables& variables = Variables::get();
  const std::lock_guard lock(variables.mutex);
  int device = 0;
  if (variables.described.empty() || cudaGetDevice(&device) != cudaSuccess) return;
  for (auto& [descriptor, bytes, sent] : variables.described) {
    const std::string_view now(descriptor, bytes);
    if (sent[device] == now) continue;
    if (cudaDeviceSynchronize() == cudaSuccess &&
        cudaMemcpyToSymbol(descriptor, descriptor, bytes, 0, cudaMemcpyHostToDevice) == cudaSuccess &&
        cudaDeviceSynchronize() == cudaSuccess)
      sent[device] = now;
  }
}

extern "C" {

void _anywarp_register_variable(void** handle, char* variable, const char* name, Storage storage,
                                size_t bytes) {
  Variables& variables = Variables::get();
  const std::lock_guard lock(variables.mutex);
  if (storage == Storage::Managed)
    return __cudaRegisterManagedVar(handle, &(variables.managed[variable] = {handle, nullptr}).address, name,
                                    name, 0, bytes, 0, 0);
  if (storage == Storage::Descriptor) variables.described.push_back({variable, bytes});
  __cudaRegisterVar(handle, variable, name, name, 0, bytes, storage == Storage::Device ? 0 : 1, 0);
}

void* _anywarp_variable_address(const void* variable) {
  Variables& variables = Variables::get();
  const std::lock_guard lock(variables.mutex);
  if (const auto found = variables.managed.find(variable); found != variables.managed.end()) {
    auto& [handle, address] = found->second;
    if (address == nullptr && __cudaInitModule(handle) == 0)
      stop({}, "finding a managed variable", "its module cannot be loaded");
    return address;
  }
  void* address = nullptr;
  require(cudaGetSymbolAddress(&address, variable), {}, "finding a device variable");
  return address;
}

cudaError_t anywarp_reset_device() {
  Variables& variables = Variables::get();
  const std::lock_guard lock(variables.mutex);
  for (Variables::Described& described : variables.described) described.sent.clear();
  return cudaDeviceReset();
}
}

}  // namespace anywarp::fortran
