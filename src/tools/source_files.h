#pragma once

#include <map>
#include <string>
#include <vector>

namespace anywarp {

// The text of the user's source files, for reports.
class SourceFiles {
 public:
  // Without its indentation and its ending. Empty if there is no such line.
  std::string line(const std::string& path, uint32_t number);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

// Relative to the current folder, if it lies within.
std::string short_path(const std::string& path);

}  // namespace anywarp
