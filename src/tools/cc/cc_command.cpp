#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "tools/cc/architecture.h"
#include "tools/cc/build.h"
#include "tools/cc/command_lines.h"
#include "tools/cc/options.h"
#include "tools/commands.h"

namespace anywarp {
namespace {

void print_version() {
  // Build scripts look for "release X.Y, VX.Y.Z".
  fmt::print("anywarp cc {0}\nCompatible with CUDA release {1}.{2}, V{1}.{2}.0\n", ANYWARP_VERSION,
             cc::kCudaMajorVersion, cc::kCudaMinorVersion);
}

void note_lowered_architecture(const cc::Options& options) {
  if (options.quiet || options.architectures.empty()) return;
  const int lowest = std::ranges::min(options.architectures);
  if (lowest <= cc::kDeviceArchitecture) return;
  fmt::print(stderr, "anywarp: note: compiling for sm_{}, the architecture of anywarp's devices, not sm_{}\n",
             cc::kDeviceArchitecture, lowest);
}

}  // namespace

int cc_command(const std::vector<std::string>& arguments) {
  const cc::Options options = cc::parse_options(arguments);
  if (options.goal == cc::Goal::Help) {
    fmt::print("{}", cc::help_text());
    return 0;
  }
  if (options.goal == cc::Goal::Version) {
    print_version();
    return 0;
  }
  note_lowered_architecture(options);
  return cc::build(options);
}

}  // namespace anywarp
