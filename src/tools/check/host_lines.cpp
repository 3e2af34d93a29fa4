#include "tools/check/host_lines.h"

#include <optional>
#include <sstream>

#include "support/error.h"
#include "support/files.h"
#include "support/library_headers.h"
#include "support/prefix.h"
#include "support/process.h"

namespace anywarp::check {
namespace {

constexpr size_t kMostCalls = 3;

bool is_foreign_binary(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return path.empty() || path.starts_with((install_prefix() / "lib/").native()) ||
         name.starts_with("libc.so") || name.starts_with("libstdc++.so") || name.starts_with("ld-linux") ||
         name.starts_with("libgomp") || name.starts_with("libomp");
}

// A launch's stub, or a template of the headers, such as cudaMalloc's.
bool is_glue(const Remark& call) {
  if (call.function.find("__device_stub_") != std::string::npos) return true;
  return call.line != 0 ? is_library_header(call.file) : call.function.starts_with("cudaError cuda");
}

// Empty if neither program is installed.
std::string run_addr2line(const Frame& frame) {
  const MemoryFile output("lines");
  const MemoryFile complaints("complaints");
  const std::filesystem::path preferred = llvm_tool("llvm-addr2line");
  try {
    run_process({std::filesystem::exists(preferred) ? preferred.string() : "addr2line", "-f", "-i", "-C",
                 "-e", frame.file, fmt::format("{:#x}", frame.address)},
                {.output = output.descriptor(), .error = complaints.descriptor()});
  } catch (const Error&) {
    return "";
  }
  return output.read();
}

}  // namespace

const std::vector<Remark>& HostLines::look_up(const Frame& frame) {
  const auto [entry, is_new] = known_.try_emplace({frame.file, frame.address});
  std::istringstream lines(is_new ? run_addr2line(frame) : "");
  for (std::string function, place; std::getline(lines, function) && std::getline(lines, place);) {
    const size_t colon = std::min(place.rfind(':'), place.size() - 1);
    const auto line = static_cast<uint32_t>(std::strtoul(place.c_str() + colon + 1, nullptr, 10));
    entry->second.push_back(
        {"", line != 0 ? place.substr(0, colon) : frame.file, line, function != "??" ? function : ""});
  }
  if (entry->second.empty()) entry->second.push_back({"", frame.file});
  return entry->second;
}

std::vector<Remark> HostLines::find(const std::vector<Frame>& stack) {
  std::vector<Remark> calls;
  std::optional<Remark> binary;
  for (const Frame& frame : stack) {
    if (is_foreign_binary(frame.file)) continue;
    for (const Remark& call : look_up(frame)) {
      if (is_glue(call)) continue;
      if (call.line != 0) calls.push_back(call);
      if (!binary) binary = call;
      if (calls.size() == kMostCalls || call.function == "main")
        return calls.empty() ? std::vector{*binary} : calls;
    }
  }
  return calls.empty() && binary ? std::vector{*binary} : calls;
}

}  // namespace anywarp::check
