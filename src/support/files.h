#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

// File helpers. Each throws Error with the path and the system's reason.
namespace anywarp {

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

// A file with no name on any disk, so that it works where every disk is full or read-only.
class MemoryFile {
 public:
  explicit MemoryFile(const char* label, std::string_view bytes = {});
  MemoryFile(MemoryFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  MemoryFile& operator=(MemoryFile&&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  // Opens the file from this process while the object lives.
  std::filesystem::path path() const;
  std::string read() const { return read_file(path()); }

 private:
  int descriptor_;
};

// A new directory under TMPDIR, removed with its contents on destruction.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace anywarp
