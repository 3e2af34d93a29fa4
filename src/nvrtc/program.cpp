#include "nvrtc/program.h"

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "support/error.h"
#include "support/files.h"
#include "support/prefix.h"
#include "support/process.h"
#include "tools/cc/command_lines.h"

namespace anywarp::nvrtc {
namespace {

namespace fs = std::filesystem;
using namespace cc;

constexpr std::string_view kNamePrefix = "__anywarp_name_";

// The options that `anywarp cc` lacks or reads otherwise, without their dashes and values.
constexpr std::pair<std::string_view, std::string_view> kOwnOptions[] = {
    {"default-device", "-D__ANYWARP_DEFAULT_DEVICE__"},
    {"device-as-default-execution-space", "-D__ANYWARP_DEFAULT_DEVICE__"},
    {"dc", "-rdc=true"},
    {"device-c", "-rdc=true"},
    {"dlto", "-rdc=true"},
    {"dlink-time-opt", "-rdc=true"},
    {"dw", "-rdc=false"},
    {"device-w", "-rdc=false"},
    {"device-int128", "-D__CUDACC_RTC_INT128__"},
    {"builtin-move-forward", ""},
    {"builtin-initializer-list", ""},
    {"ewp", ""},
    {"extensible-whole-program", ""},
    {"minimal", ""},
    {"modify-stack-limit", ""},
    {"no-cache", ""},
    {"no-source-include", ""},
    {"pch", ""},
    {"version-ident", ""},
};

Arguments translate_options(const Arguments& options) {
  Arguments flags;
  for (const std::string& option : options) {
    std::string_view name = std::string_view(option).substr(0, option.find('='));
    name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
    const auto* own = std::ranges::find(kOwnOptions, name, [](const auto& row) { return row.first; });
    if (name.starts_with("builtin-") && option.ends_with("=false"))
      flags.emplace_back(name == "builtin-move-forward" ? "-D__ANYWARP_NO_MOVE_FORWARD__"
                                                        : "-D__ANYWARP_NO_INITIALIZER_LIST__");
    const std::string_view flag = own == std::end(kOwnOptions) ? option : own->second;
    if (!flag.empty()) flags.emplace_back(flag);
  }
  const Options parsed = parse_options(Arguments{"--help"} + flags);
  if (!parsed.inputs.empty())
    fail(ErrorKind::InvalidInput, "'{}' is not an option", parsed.inputs.front().path.string());
  return flags;
}

// Each name expression initialises a variable, whose definition in the PTX then shows the lowered name.
std::string complete_source(const Program& program) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text =
      "#ifdef __ANYWARP_DEFAULT_DEVICE__\n#pragma clang force_cuda_host_device begin\n#endif\n#line 1 \"";
  for (const unsigned char c : program.name) text += fmt::format("\\{:03o}", c);
  text +=
      "\"\n" + program.source.substr(program.source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  text += "\n\n#line 1 \"name expressions\"\n";
  size_t index = 0;
  for (const auto& [expression, name] : program.lowered_names) {
    text += fmt::format("__device__ auto* {}{} = {};\n", kNamePrefix, index++, expression);
  }
  return text;
}

// Removes those variables, whose lines end in "= name;" or "= generic(name);".
void extract_lowered_names(Program& program) {
  std::string& ptx = program.ptx;
  size_t index = 0;
  for (auto& [expression, name] : program.lowered_names) {
    const size_t found = ptx.find(fmt::format("{}{} = ", kNamePrefix, index++));
    if (found == std::string::npos)
      fail(ErrorKind::InvalidInput, "'{}' is not the address of a kernel or a variable", expression);
    const size_t name_end = ptx.find_first_of(");", found);
    const size_t name_begin = ptx.find_last_of(" (", name_end) + 1;
    name = ptx.substr(name_begin, name_end - name_begin);
    const size_t line = ptx.rfind('\n', found);
    ptx.erase(line, ptx.find('\n', found) - line);
  }
}

void write_headers(const Program& program, const fs::path& folder) {
  for (const auto& [name, text] : program.headers) {
    const fs::path path = fs::path(name).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == "..")
      fail(ErrorKind::Unsupported, "the header name '{}' is not a relative path without '..'", name);
    fs::create_directories((folder / path).parent_path());
    write_file(folder / path, text);
  }
}

bool run_compiler(Program& program, const Arguments& flags) {
  const TemporaryDirectory scratch;
  const fs::path headers = scratch.path() / "headers";
  const fs::path source = scratch.path() / "program.cu";
  const fs::path output = scratch.path() / "program.ptx";
  write_headers(program, headers);
  write_file(source, complete_source(program));

  Arguments command = {install_prefix() / "bin/anywarp", "cc", "-D__CUDACC_RTC__", "-I", headers};
  command += flags;
  command += {"-I", fs::absolute(program.name).parent_path(), "-ptx", source, "-o", output};
  const MemoryFile log("log");
  run_process(command, {.output = log.descriptor(), .error = log.descriptor()});
  program.log = log.read();
  // The exit status is lost if the host program reaps its children.
  if (!fs::exists(output)) return false;
  program.ptx = read_file(output);
  extract_lowered_names(program);
  return true;
}

// NVIDIA's NVRTC has none, but a source that needs them works here. If it fails either way, a missing header
// shows which log is the one to keep.
void try_with_standard_headers(Program& program, const Arguments& flags) {
  std::string first_log = std::move(program.log);
  program.compiled = run_compiler(program, flags);
  if (!program.compiled && first_log.find("file not found") == std::string::npos)
    program.log = std::move(first_log);
}

}  // namespace

nvrtcResult compile(Program& program, const std::vector<std::string>& options) {
  program.compiled = false;
  program.ptx.clear();
  nvrtcResult on_failure = NVRTC_ERROR_INVALID_OPTION;
  try {
    const Arguments flags = translate_options(options);
    on_failure = NVRTC_ERROR_COMPILATION;
    program.compiled = run_compiler(program, flags + Arguments{"--freestanding"});
    if (!program.compiled) try_with_standard_headers(program, flags);
  } catch (const std::runtime_error& error) {
    program.log = fmt::format("anywarp: error: {}\n", error.what());
  }
  return program.compiled ? NVRTC_SUCCESS : on_failure;
}

}  // namespace anywarp::nvrtc
