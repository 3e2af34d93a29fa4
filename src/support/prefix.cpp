#include "support/prefix.h"

#include <cstdint>
#include <sstream>
#include <string>

#include "support/error.h"
#include "support/files.h"

namespace anywarp {
namespace {

// dladdr would give the name as it was opened, which may be relative to an earlier working directory.
std::filesystem::path file_holding_this_code() {
  const auto here = reinterpret_cast<uintptr_t>(&file_holding_this_code);
  std::istringstream maps(read_file("/proc/self/maps"));
  for (std::string line; std::getline(maps, line);) {
    size_t dash = 0;
    const uintptr_t begin = std::stoull(line, &dash, 16);
    const uintptr_t end = std::stoull(line.substr(dash + 1), nullptr, 16);
    if (begin <= here && here < end) return line.substr(line.find('/'));
  }
  fail(ErrorKind::System, "cannot find anywarp's own files in /proc/self/maps");
}

}  // namespace

const std::filesystem::path& install_prefix() {
  // Never destroyed: programs call CUDA from their own static destructors.
  static const auto* prefix = new std::filesystem::path(file_holding_this_code().parent_path().parent_path());
  return *prefix;
}

std::filesystem::path llvm_tool(std::string_view name) {
  return std::filesystem::path(ANYWARP_LLVM_BIN_DIR) / name;
}

}  // namespace anywarp
