#include "support/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "support/error.h"

namespace anywarp {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail_with_errno(std::string_view action, const std::filesystem::path& path) {
  const int reason = errno;
  fail(ErrorKind::System, "cannot {} {}: {}", action, path.string(), std::strerror(reason));
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail_with_errno("read", path);
  std::string bytes;
  std::array<char, 16384> chunk;
  while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail_with_errno("read", path);
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const File file(std::fopen(path.c_str(), "wbe"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0) {
    fail_with_errno("write", path);
  }
}

MemoryFile::MemoryFile(const char* label, std::string_view bytes)
    : descriptor_(memfd_create(label, MFD_CLOEXEC)) {
  if (descriptor_ < 0) fail_with_errno("create the memory file", label);
  try {
    if (!bytes.empty()) write_file(path(), bytes);
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

MemoryFile::~MemoryFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::filesystem::path MemoryFile::path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

TemporaryDirectory::TemporaryDirectory() {
  const char* root = std::getenv("TMPDIR");
  std::string name = fmt::format("{}/anywarp-XXXXXX", root != nullptr && *root != 0 ? root : "/tmp");
  if (mkdtemp(name.data()) == nullptr) fail_with_errno("create", name);
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace anywarp
