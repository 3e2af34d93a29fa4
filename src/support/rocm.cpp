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

RocmLibrary open_rocm_library(const char* variable, const std::string& name,
                              std::initializer_list<int> versions) {
  if (const char* file = std::getenv(variable); file != nullptr && *file != '\0') return open_file(file);
  std::vector<std::string> folders = {"/opt/rocm/lib/", ""};
  if (const char* root = std::getenv("ROCM_PATH"))
    folders.insert(folders.begin(), fmt::format("{}/lib/", root));
  for (const std::string& folder : folders) {
    for (const int version : versions) {
      const std::string file = fmt::format("{}{}.{}", folder, name, version);
      RocmLibrary library = open_file(file);
      // One that is there but cannot be loaded is reported, not passed over.
      const bool is_absent =
          folder.empty() ? library.error.starts_with(file) : access(file.c_str(), F_OK) != 0;
      if (library.handle != nullptr || !is_absent) return library;
    }
  }
  return {nullptr, "", fmt::format("{} was not found; install ROCm, or set ROCM_PATH", name)};
}

}  // namespace anywarp
