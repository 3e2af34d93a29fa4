#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cc/options.h"

// Links the device code of separately compiled files into one module, which they then register with.
namespace anywarp::cc {

// Tells one compilation of `source` from any other, and is the same when the command is repeated.
std::string module_id(const Options& options, const std::filesystem::path& source);

// The PTX that a relocatable object embeds.
std::string mark_relocatable(std::string_view ptx, const std::string& id);

// The relocatable device code in the given objects and archives, and in the static libraries of -l.
class DeviceLink {
 public:
  DeviceLink(const Options& options, const Arguments& files);

  bool empty() const { return modules_.empty(); }

  // Writes the C source of the object that completes them, and what it embeds beside it. Throws Error for a
  // name that is undefined or defined twice.
  void write_source(const std::filesystem::path& source, int target) const;

 private:
  struct Module {
    std::string file;
    std::string id;
    std::string ptx;
    bool in_archive;
  };

  void add_file(const std::filesystem::path& path);

  std::vector<Module> modules_;
};

}  // namespace anywarp::cc
