#include "runtime/device/cpu/cpu_kernel.h"

#include <dlfcn.h>

#include <atomic>
#include <mutex>

#include "contract/cpu_abi.h"
#include "support/files.h"

namespace anywarp::runtime::cpu {
namespace {

// A worker may drop the last reference to a kernel. It must not call dlclose: the program may hold the
// loader's lock, in a library's constructor, while it waits for that worker. So the next load closes these.
struct RetiredLibraries {
  std::mutex mutex;
  std::vector<void*> handles;
};

RetiredLibraries& retired() {
  static auto* instance = new RetiredLibraries;
  return *instance;
}

void close_retired_libraries() {
  std::vector<void*> handles;
  {
    const std::lock_guard lock(retired().mutex);
    handles.swap(retired().handles);
  }
  for (void* handle : handles) dlclose(handle);
}

// dlopen returns the library that it has already loaded under a path, and descriptor numbers are reused. So
// each path spells a serial number in binary, with parts that lead nowhere.
std::string unique_path(const MemoryFile& file) {
  static std::atomic<uint64_t> serial = 0;
  // A debugger opens the path too, and has another /proc/self.
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::canonical(file.path().parent_path(), error);
  std::string path = (error ? file.path().parent_path() : folder).string() + "/";
  for (uint64_t bits = ++serial; bits != 0; bits /= 2) path += bits % 2 != 0 ? "./" : "/";
  return path + file.path().filename().string();
}

void* open_library(const KernelImage& image, const std::string& name) {
  constexpr int kFlags = RTLD_NOW | RTLD_LOCAL;
  if (!image.cached_path.empty()) {
    // This fails when another process has just evicted the file, or its disk is mounted noexec.
    if (void* library = dlopen(image.cached_path.c_str(), kFlags)) return library;
  }
  const MemoryFile file("anywarp-kernel", image.compiled.code);
  if (void* library = dlopen(unique_path(file).c_str(), kFlags)) return library;
  reject(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, "cannot load the code of kernel {}: {}", name, dlerror());
}

}  // namespace

CpuKernel::CpuKernel(const KernelImage& image, KernelBindings bindings)
    : metadata_(image.compiled.metadata), bindings_(std::move(bindings)) {
  close_retired_libraries();
  library_ = open_library(image, bindings_.name);
  entry_ = dlsym(library_, cpu_abi::kEntrySymbol);
  if (entry_ != nullptr) return;
  dlclose(library_);
  fail(ErrorKind::Internal, "the code of kernel {} has no entry point", bindings_.name);
}

CpuKernel::~CpuKernel() {
  const std::lock_guard lock(retired().mutex);
  retired().handles.push_back(library_);
}

}  // namespace anywarp::runtime::cpu
