#include "runtime/device/compute_capability.h"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "runtime/device/limits.h"

namespace anywarp::runtime {
namespace {

constexpr ComputeCapability kActual = {limits::kCapabilityMajor, limits::kCapabilityMinor};

ComputeCapability parse(std::string_view text) {
  ComputeCapability given = {};
  const char* dot = std::from_chars(text.begin(), text.end(), given.major).ptr;
  if (given.major > 0 && text.end() - dot == 2 && dot[0] == '.' && dot[1] >= '0' && dot[1] <= '9') {
    return {given.major, dot[1] - '0'};
  }
  std::fprintf(stderr,
               "anywarp: ANYWARP_COMPUTE_CAPABILITY is '%.*s', not a version such as 8.6; using %d.%d\n",
               static_cast<int>(text.size()), text.data(), kActual.major, kActual.minor);
  return kActual;
}

}  // namespace

ComputeCapability reported_compute_capability() {
  static const ComputeCapability reported = [] {
    const char* text = std::getenv("ANYWARP_COMPUTE_CAPABILITY");
    return text != nullptr && *text != '\0' ? parse(text) : kActual;
  }();
  return reported;
}

}  // namespace anywarp::runtime
