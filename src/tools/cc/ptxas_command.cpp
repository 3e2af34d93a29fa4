// bin/ptxas checks PTX and passes it on, since the driver loads that in place of a cubin.
#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "compiler/ptx/explicit_rounding.h"
#include "compiler/ptx/module_interface.h"
#include "support/error.h"
#include "support/files.h"
#include "tools/cc/command_lines.h"
#include "tools/commands.h"

namespace anywarp {
namespace {

// The options whose value can be the next argument. They tune machine code, as do most of the others.
constexpr std::string_view kWithValue[] = {"-arch",
                                           "--gpu-name",
                                           "-O",
                                           "--opt-level",
                                           "-maxrregcount",
                                           "--maxrregcount",
                                           "-m",
                                           "--machine",
                                           "-fmad",
                                           "--fmad",
                                           "-e",
                                           "--entry",
                                           "-dlcm",
                                           "--def-load-cache",
                                           "-dscm",
                                           "--def-store-cache",
                                           "-maxntid",
                                           "--maxntid",
                                           "-minnctapersm",
                                           "--minnctapersm",
                                           "-split-compile",
                                           "--split-compile",
                                           "-Ofc",
                                           "--Ofast-compile"};

struct Request {
  std::vector<std::string> inputs;
  std::string output = "elf.o";
  bool contracts = true;
  bool wants_version = false;
};

Request parse(const std::vector<std::string>& arguments) {
  Request request;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    if (!argument.starts_with('-')) {
      request.inputs.push_back(argument);
      continue;
    }
    const size_t equals = argument.find('=');
    const std::string name = argument.substr(0, equals);
    const bool is_output = name == "-o" || name == "--output-file";
    std::string value = equals == std::string::npos ? "" : argument.substr(equals + 1);
    if (equals == std::string::npos && (is_output || std::ranges::count(kWithValue, name) != 0)) {
      if (++index == arguments.size()) fail(ErrorKind::InvalidInput, "{} needs a value", name);
      value = arguments[index];
    }
    if (is_output) request.output = value;
    if (name == "-fmad" || name == "--fmad") request.contracts = value != "false";
    if (name == "-V" || name == "--version") request.wants_version = true;
  }
  return request;
}

}  // namespace

int ptxas_command(const std::vector<std::string>& arguments) {
  const Request request = parse(arguments);
  if (request.wants_version) {
    // Triton reads the release, and keys its cache with the whole text.
    fmt::print(
        "anywarp {0}, which stands in for ptxas\nCompatible with Cuda compilation tools, release {1}.{2}, "
        "V{1}.{2}.0\n",
        ANYWARP_VERSION, cc::kCudaMajorVersion, cc::kCudaMinorVersion);
    return 0;
  }
  if (request.inputs.size() != 1) fail(ErrorKind::InvalidInput, "usage: ptxas [OPTIONS] FILE.ptx -o OUTPUT");
  std::string text = read_file(request.inputs[0]);
  try {
    ptx::check_module(text);
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", request.inputs[0], error.what());
  }
  if (!request.contracts) text = ptx::with_explicit_rounding(text);
  // Programs give the file's bytes to cuModuleLoadData, which takes no size.
  write_file(request.output, text + '\0');
  return 0;
}

}  // namespace anywarp
