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
  // Build systems look for the quoted words, and for "release X.Y, VX.Y.Z".
  fmt::print(
      "anywarp cc {0}, which stands in for \"nvcc: NVIDIA (R) Cuda compiler driver\"\n"
      "Compatible with Cuda compilation tools, release {1}.{2}, V{1}.{2}.0\n",
      ANYWARP_VERSION, cc::kCudaMajorVersion, cc::kCudaMinorVersion);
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
  // First, since CMake asks for the settings with an input that does not exist.
  const bool verbose = std::ranges::any_of(arguments, [](const std::string& argument) {
    return argument == "-v" || argument == "--verbose" || argument == "-dryrun" || argument == "--dryrun";
  });
  if (verbose) fmt::print(stderr, "{}", cc::toolkit_settings());
  const cc::Options options = cc::parse_options(arguments);
  if (verbose)
    fmt::print(stderr, "#$ TARGET=-arch compute_{}\n", cc::choose_architecture(options.architectures));
  if (options.goal == cc::Goal::Help) {
    fmt::print("{}", cc::help_text());
    return 0;
  }
  if (options.goal == cc::Goal::Version) {
    print_version();
    return 0;
  }
  if (options.goal == cc::Goal::ClangdSettings) {
    fmt::print("{}", cc::clangd_settings(options));
    return 0;
  }
  note_lowered_architecture(options);
  return cc::build(options);
}

}  // namespace anywarp
