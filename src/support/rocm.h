#pragma once

#include <initializer_list>
#include <string>

namespace anywarp {

struct RocmLibrary {
  void* handle = nullptr;
  std::string path;
  std::string error;  // if there is no handle
};

// Opens the file that the environment variable names, or else the first of the library's versions that is in
// $ROCM_PATH/lib, in /opt/rocm/lib, or where the dynamic linker looks.
RocmLibrary open_rocm_library(const char* variable, const std::string& name,
                              std::initializer_list<int> versions);

}  // namespace anywarp
