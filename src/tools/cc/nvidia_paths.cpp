#include "tools/cc/nvidia_paths.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <system_error>

namespace anywarp::cc {
namespace {

namespace fs = std::filesystem;

bool is_toolkit_directory(const std::string& directory) {
  const auto holds = [&](const char* file) {
    std::error_code ignored;
    return fs::exists(fs::path(directory) / file, ignored);
  };
  // A distribution or conda may put the toolkit among other packages, which the program can need.
  constexpr const char* kOtherPackages[] = {"stdio.h", "zlib.h", "libc.so", "libz.so.1"};
  constexpr const char* kToolkit[] = {"crt/host_config.h", "libcudadevrt.a", "../stubs/libcuda.so"};
  return std::ranges::any_of(kToolkit, holds) && std::ranges::none_of(kOtherPackages, holds);
}

void drop_from_environment(const char* variable) {
  const char* value = std::getenv(variable);
  if (!value) return;
  std::istringstream directories(value);
  std::string kept;
  for (std::string directory; std::getline(directories, directory, ':');) {
    if (!is_toolkit_directory(directory)) kept += ":" + directory;
  }
  if (kept.empty()) {
    unsetenv(variable);
  } else {
    setenv(variable, kept.c_str() + 1, 1);
  }
}

}  // namespace

void drop_nvidia_paths(Options& options) {
  std::erase_if(options.include_directories, is_toolkit_directory);
  std::erase_if(options.system_include_directories, is_toolkit_directory);
  std::erase_if(options.library_directories, is_toolkit_directory);
  std::erase_if(options.host_flags, [](const std::string& flag) {
    return (flag.starts_with("-I") || flag.starts_with("-L")) && is_toolkit_directory(flag.substr(2));
  });
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    drop_from_environment(variable);
  }
}

}  // namespace anywarp::cc
