#include "support/tool_settings.h"

#include <fmt/core.h>

#include <cstdlib>
#include <sstream>

#include "support/demangle.h"

namespace anywarp {
namespace {

constexpr const char* kNumbers = "ANYWARP_TOOL";
constexpr const char* kJournal = "ANYWARP_TOOL_JOURNAL";
constexpr const char* kKernel = "ANYWARP_TOOL_KERNEL";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

ToolSettings read_settings() {
  if (std::getenv(kNumbers) == nullptr) return {};
  ToolSettings settings = {.journal = variable(kJournal), .kernel = variable(kKernel)};
  std::istringstream numbers(variable(kNumbers));
  int tool = 0;
  if (!(numbers >> tool >> settings.checks >> settings.patience_milliseconds)) return {};
  settings.tool = static_cast<Tool>(tool);
  if (uint64_t seed = 0; numbers >> seed) settings.seed = seed;
  return settings;
}

}  // namespace

bool ToolSettings::covers_kernel(const std::string& symbol) const {
  return symbol.find(kernel) != std::string::npos || demangle(symbol).find(kernel) != std::string::npos;
}

const ToolSettings& tool_settings() {
  // Never destroyed: CUDA works in static destructors.
  static const auto* settings = new ToolSettings(read_settings());
  return *settings;
}

void export_tool_settings(const ToolSettings& settings) {
  const std::string numbers =
      fmt::format("{} {} {} {}", static_cast<int>(settings.tool), settings.checks,
                  settings.patience_milliseconds, settings.seed ? std::to_string(*settings.seed) : "");
  setenv(kNumbers, numbers.c_str(), 1);
  setenv(kJournal, settings.journal.c_str(), 1);
  setenv(kKernel, settings.kernel.c_str(), 1);
}

}  // namespace anywarp
