#pragma once

#include <cstdint>
#include <optional>
#include <string>

// What `anywarp check`, `debug` and `profile` tell the libraries in the program that they run. It passes
// through environment variables that are private to one release.
namespace anywarp {

enum class Tool { None, Check, Debug, Profile, Count };

enum Checks : uint32_t {
  kMemoryChecks = 1,
  kInitChecks = 2,
  kRaceChecks = 4,
  kSyncChecks = 8,
  kLeakChecks = 16,
};

struct ToolSettings {
  Tool tool = Tool::None;
  std::string journal = {};
  uint32_t checks = 0;
  std::string kernel = {};  // only those with this in their names are instrumented
  std::optional<uint64_t> seed = {};
  uint64_t patience_milliseconds = 0;  // before polling counts as a deadlock

  bool covers_kernel(const std::string& symbol) const;
};

// Read once per process.
const ToolSettings& tool_settings();
// For the processes that this one starts.
void export_tool_settings(const ToolSettings& settings);

}  // namespace anywarp
