#include <fmt/core.h>

#include "support/files.h"
#include "tools/cc/command_lines.h"
#include "tools/commands.h"
#include "tools/fc/compile.h"

namespace anywarp {
namespace {

namespace fs = std::filesystem;
using namespace fc;
using cc::Goal;

// `anywarp cc` takes the other languages, and links. Device code is always relocatable, as with nvfortran.
int build(const fc::Options& options) {
  const Arguments libraries = fc::runtime_libraries();
  const TemporaryDirectory objects;
  const bool links = options.goal == Goal::Program;
  Arguments rest;
  for (const std::string& input : options.inputs) {
    if (!fc::is_fortran(input)) {
      rest.push_back(input);
    } else if (links) {
      fc::compile(options, input,
                  rest.emplace_back(objects.path() /
                                    (std::to_string(rest.size()) + fs::path(input).stem().string() + ".o")));
    } else {
      fc::compile(options, input,
                  options.output.empty() ? fs::path(input).filename().replace_extension(
                                               options.goal == Goal::Ptx ? ".ptx" : ".o")
                                         : fs::path(options.output));
    }
  }
  if (rest.empty()) return 0;
  if (!options.output.empty()) rest = rest + Arguments{"-o", options.output};
  return cc_command(rest + Arguments{"-rdc=true", options.optimisation} + options.cc_flags +
                    (links ? libraries : Arguments{options.goal == Goal::Ptx ? "-ptx" : "-c"}));
}

}  // namespace

int fc_command(const std::vector<std::string>& arguments) try {
  const fc::Options options = fc::parse_options(arguments);
  if (!cc::only_informs(options.goal)) return build(options);
  fmt::print("{}", options.goal == Goal::Help ? fc::kHelpText : "anywarp fc " ANYWARP_VERSION "\n");
  return 0;
} catch (const fc::ToolFailed&) {
  return 1;
}

}  // namespace anywarp
