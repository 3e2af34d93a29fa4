#include <algorithm>
#include <cstdio>
#include <cstring>

#include "api/driver/driver.h"
#include "runtime/fatbin.h"
#include "support/files.h"

namespace anywarp::driver {
namespace {

CUmodule load_checked(std::string ptx) {
  current_context();
  ptx::check_module(ptx);
  return load_module(std::move(ptx))->handle;
}

// The options that tune NVIDIA's compiler have no meaning here. Those that report something are answered.
class JitOptions {
 public:
  JitOptions(unsigned count, CUjit_option* options, void** values)
      : options_(options, count), values_(values) {
    if (count == 0) return;
    required(options, "the list of options");
    required(values, "the list of values");
    for (const CUjit_option option : options_) {
      if (static_cast<unsigned>(option) < CU_JIT_NUM_OPTIONS) continue;
      reject(CUDA_ERROR_INVALID_VALUE, "there is no compiler option {}", static_cast<int>(option));
    }
  }

  void report(const char* error) const {
    write_log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, error);
    // A float, in the slot itself. Compiling waits for the first launch.
    if (void** milliseconds = find(CU_JIT_WALL_TIME)) *milliseconds = nullptr;
  }

 private:
  void** find(CUjit_option option) const {
    const auto found = std::ranges::find(options_, option);
    return found != options_.end() ? values_ + (found - options_.begin()) : nullptr;
  }

  void write_log(CUjit_option buffer_option, CUjit_option size_option, const char* text) const {
    void** buffer = find(buffer_option);
    void** size = find(size_option);
    if (buffer == nullptr || *buffer == nullptr || size == nullptr) return;
    const auto capacity = static_cast<unsigned>(reinterpret_cast<uintptr_t>(*size));
    if (capacity == 0) return;
    std::snprintf(static_cast<char*>(*buffer), capacity, "%s", text);
    *size = reinterpret_cast<void*>(std::strlen(static_cast<char*>(*buffer)));
  }

  std::span<CUjit_option> options_;
  void** values_;
};

}  // namespace

InContext<Module> load_module(std::string ptx) {
  return Platform::get().load_module(current_context(), std::move(ptx));
}

void cuModuleLoad(CUmodule* module, const char* path) {
  required(module);
  required(path, "the path");
  std::string image;
  try {
    image = read_file(path);
  } catch (const Error& error) {
    throw Failure(CUDA_ERROR_FILE_NOT_FOUND, error.what());
  }
  try {
    *module = load_checked(ptx_from_bytes(image));
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", path, error.what());
  }
}

void cuModuleLoadData(CUmodule* module, const void* image) {
  required(module);
  if (image == nullptr) reject_null("the image");
  *module = load_checked(ptx_from_pointer(image));
}

void cuModuleLoadFatBinary(CUmodule* module, const void* image) { driver::cuModuleLoadData(module, image); }

void cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned option_count, CUjit_option* options,
                        void** values) {
  const JitOptions jit(option_count, options, values);
  try {
    driver::cuModuleLoadData(module, image);
  } catch (const std::exception& error) {
    jit.report(error.what());
    throw;
  }
  jit.report("");
}

// Launches that are still queued keep the code and the variables alive.
void cuModuleUnload(CUmodule module) {
  Platform& platform = Platform::get();
  const InContext<Module> unloaded = platform.modules.take(module);
  platform.functions.erase_if([&](const Function& function) { return function.object == unloaded.object; });
}

void cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  const InContext<Module> owner = Platform::get().modules.at(module);
  Module::Entry* entry = owner->find_kernel(&required(name, "the name"));
  if (entry == nullptr) reject(CUDA_ERROR_NOT_FOUND, "the module has no kernel named '{}'", name);
  required(function) = Platform::get().functions.insert({owner, &entry->kernel}, entry->handle);
}

void cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  const InContext<Module> owner = Platform::get().modules.at(module);
  const ModuleVariables::Variable* variable = owner->variables().find(&required(name, "the name"));
  if (variable == nullptr) reject(CUDA_ERROR_NOT_FOUND, "the module has no variable named '{}'", name);
  if (address != nullptr) *address = variable->address;
  if (bytes != nullptr) *bytes = variable->bytes;
}

void cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) { required(mode) = CU_MODULE_LAZY_LOADING; }

}  // namespace anywarp::driver
