#include "api/library/provider.h"

#include <dlfcn.h>

#include <string_view>

namespace anywarp::library {

const void* open_provider(const char* file, std::string& why, bool prefers_own_symbols) {
  Dl_info self = {};
  dladdr(reinterpret_cast<void*>(open_provider), &self);
  const std::string_view own_path = self.dli_fname;
  const std::string path = std::string(own_path.substr(0, own_path.rfind('/') + 1)) + "anywarp/" + file;
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | (prefers_own_symbols ? RTLD_DEEPBIND : 0));
  const void* table = module != nullptr ? dlsym(module, "anywarpProvider_v1") : nullptr;
  if (table == nullptr) why = dlerror();
  return table;
}

}  // namespace anywarp::library
