#include "support/rocm.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

namespace anywarp {
namespace {

RocmLibrary open_file(const std::string& file) {
  void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) return {nullptr, file, dlerror()};
  link_map* map = nullptr;
  return {handle, dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : file, ""};
}

}  // namespace

RocmLibrary open_rocm_library(const char* variable, const std::string& name, std::initializer_list<int> versions) {
  if (const char* file = std::getenv(variable); file != nullptr && *file != '\0') return open_file(file);
  std::vector<std::string> folders = {"", "/opt/rocm/lib/"};
  if (const char* root = std::getenv("ROCM_PATH")) folders.insert(folders.begin(), fmt::format("{}/lib/", root));
  std::string error = fmt::format("{} was not found; install ROCm, or set ROCM_PATH", name);
  for (const int version : versions) {
    for (const std::string& folder : folders) {
      const std::string file = fmt::format("{}{}.{}", folder, name, version);
      RocmLibrary library = open_file(file);
      if (library.handle != nullptr) return library;
      // It is there, but something that it needs is not.
      if (!library.error.starts_with(file) || (!folder.empty() && access(file.c_str(), F_OK) == 0)) error = library.error;
    }
  }
  return {nullptr, "", error};
}

}  // namespace anywarp
