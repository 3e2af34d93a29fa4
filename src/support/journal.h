#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

// A file to which a program's processes and threads append records for the tool that runs them. Each is one
// write, so what has been appended survives a crash.
namespace anywarp {

// To the journal that tool_settings() names. Says once if it cannot be written.
void append_to_journal(std::string_view record);

class JournalReader {
 public:
  explicit JournalReader(const std::filesystem::path& path) : file_(path, std::ios::binary) {}

  // Empty while there is no further whole record.
  std::optional<std::string> next();

 private:
  std::ifstream file_;
};

}  // namespace anywarp
