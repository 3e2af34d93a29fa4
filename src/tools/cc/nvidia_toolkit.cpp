#include "tools/cc/nvidia_toolkit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <span>
#include <sstream>
#include <string_view>
#include <system_error>

#include "support/files.h"
#include "support/prefix.h"

namespace anywarp::cc {
namespace {

namespace fs = std::filesystem;

// How the names of the toolkit's libraries begin, without "lib". Their headers begin the same way.
constexpr std::string_view kLibraries[] = {"cublas",   "cudnn",    "cufft",     "cupti", "curand",
                                           "cusolver", "cusparse", "nccl",      "npp",   "nvJitLink",
                                           "nvjpeg",   "nvrtc",    "nvToolsExt"};
constexpr std::string_view kOtherHeaders[] = {"channel_descriptor",
                                              "cooperative_groups",
                                              "crt/",
                                              "cuda",
                                              "device_double",
                                              "driver_functions",
                                              "host_config",
                                              "mma.",
                                              "sm_",
                                              "surface_",
                                              "texture_"};

bool begins_with_any(std::string_view name, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool holds_any(const fs::path& directory, std::initializer_list<const char*> files) {
  std::error_code ignored;
  return std::ranges::any_of(files, [&](const char* file) { return fs::exists(directory / file, ignored); });
}

bool holds_toolkit(const fs::path& directory) {
  return holds_any(directory, {"crt/host_config.h", "libcudadevrt.a", "../stubs/libcuda.so"});
}

// A distribution or conda puts the toolkit among other packages, which the program can need.
bool is_toolkit_directory(const std::string& directory) {
  return holds_toolkit(directory) && !holds_any(directory, {"stdio.h", "zlib.h", "libc.so", "libz.so.1"});
}

// The runtime's own package has its headers, but not the compiler's.
bool holds_toolkit_headers(const fs::path& directory) {
  return holds_toolkit(directory) || holds_any(directory, {"cuda_fp16.hpp"});
}

// Covers each toolkit header in `directory` with one in `covers` that stops the compilation.
void cover_headers(const fs::path& directory, const fs::path& covers) {
  if (!holds_toolkit_headers(directory)) return;
  for (const char* folder : {"", "crt/", "cooperative_groups/"}) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory / folder, ignored)) {
      const std::string name = folder + entry.path().filename().string();
      if (!name.ends_with(".h") ||
          !(begins_with_any(name, kLibraries) || begins_with_any(name, kOtherHeaders)))
        continue;
      fs::create_directories(covers / folder);
      write_file(
          covers / name,
          fmt::format("#error \"anywarp does not provide {}, and NVIDIA's does not work with it\"\n", name));
    }
  }
}

// Build files often link these without using them. A program that does use one fails at its undefined
// symbols.
void drop_libraries(Options& options) {
  std::erase_if(options.libraries, [&](const std::string& name) {
    if (!begins_with_any(name, kLibraries) || fs::exists(install_prefix() / "lib" / ("lib" + name + ".so")))
      return false;
    const bool links = options.goal == Goal::Program || options.goal == Goal::Run;
    if (links && !options.quiet)
      fmt::print(stderr, "anywarp: warning: ignoring -l{}, which anywarp does not provide\n", name);
    return true;
  });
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

void avoid_nvidia_toolkit(Options& options, const fs::path& scratch) {
  drop_libraries(options);
  std::erase_if(options.include_directories, is_toolkit_directory);
  std::erase_if(options.system_include_directories, is_toolkit_directory);
  // What is left of them goes behind our headers.
  std::ranges::copy_if(options.include_directories, std::back_inserter(options.system_include_directories),
                       holds_toolkit_headers);
  std::erase_if(options.include_directories, holds_toolkit_headers);
  std::erase_if(options.library_directories, is_toolkit_directory);
  std::erase_if(options.host_flags, [](const std::string& flag) {
    return (flag.starts_with("-I") || flag.starts_with("-L")) && is_toolkit_directory(flag.substr(2));
  });
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    drop_from_environment(variable);
  }
  // The compiler's default folders cannot be dropped. The covers come after anywarp's own headers.
  const fs::path covers = scratch / "unavailable";
  for (const char* directory : {"/usr/local/include", "/usr/include"}) cover_headers(directory, covers);
  for (const std::string& directory : options.system_include_directories) cover_headers(directory, covers);
  if (fs::exists(covers))
    options.system_include_directories.insert(options.system_include_directories.begin(), covers);
}

}  // namespace anywarp::cc
