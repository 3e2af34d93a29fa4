#include "tools/cc/architecture.h"

#include <algorithm>
#include <charconv>

#include "support/error.h"

namespace anywarp::cc {

int parse_architecture(std::string_view name) {
  if (name == "native" || name == "all" || name == "all-major") return kDeviceArchitecture;
  for (const std::string_view prefix : {"sm_", "compute_", "lto_"}) {
    if (!name.starts_with(prefix)) continue;
    int number = 0;
    const char* end = name.data() + name.size();
    const std::string_view suffix(std::from_chars(name.data() + prefix.size(), end, number).ptr, end);
    if (number >= 10 && number < 1000 && (suffix.empty() || suffix == "a" || suffix == "f")) return number;
  }
  fail(ErrorKind::InvalidInput, "'{}' is not an architecture such as sm_80, compute_80 or native", name);
}

int parse_code_specification(std::string_view specification) {
  constexpr std::string_view kKey = "arch=";
  const size_t key = specification.find(kKey);
  if (key == std::string_view::npos || specification.find("code=") == std::string_view::npos) {
    fail(ErrorKind::InvalidInput, "'{}' is not of the form arch=compute_80,code=sm_80", specification);
  }
  std::string_view name = specification.substr(key + kKey.size());
  if (name.starts_with('"')) name.remove_prefix(1);
  return parse_architecture(name.substr(0, name.find_first_of(",\"")));
}

int choose_architecture(const std::vector<int>& requested) {
  int best = 0;
  for (const int architecture : requested) {
    if (architecture <= kDeviceArchitecture) best = std::max(best, architecture);
  }
  return best != 0 ? best : kDeviceArchitecture;
}

int ptx_target(int architecture) { return architecture >= 80 ? 80 : architecture >= 75 ? 75 : 70; }

}  // namespace anywarp::cc
