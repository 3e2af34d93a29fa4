#include "tools/source_files.h"

#include <filesystem>
#include <fstream>

namespace anywarp {

std::string SourceFiles::line(const std::string& path, uint32_t number) {
  const auto [entry, is_new] = files_.try_emplace(path);
  std::vector<std::string>& lines = entry->second;
  if (std::error_code ignored; is_new && std::filesystem::is_regular_file(path, ignored)) {
    std::ifstream file(path, std::ios::binary);
    for (std::string text; std::getline(file, text);) lines.push_back(std::move(text));
  }
  if (number - 1 >= lines.size()) return "";
  std::string_view text = lines[number - 1];
  if (constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf"; text.starts_with(kByteOrderMark))
    text.remove_prefix(kByteOrderMark.size());
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t\r") + 1));
}

std::string short_path(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path whole = fs::path(path).lexically_normal();
  const fs::path relative = whole.lexically_relative(fs::current_path(ignored));
  return relative.empty() || *relative.begin() == ".." ? whole : relative;
}

}  // namespace anywarp
