#include "tools/cc/device_symbols.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <memory>

namespace anywarp::cc {
namespace {

std::string demangle(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

// clang puts a declaration's name last on its first line, before any size, initialiser or parameters.
std::string declared_name(std::string_view line) {
  if (const size_t result_end = line.find(") "); result_end != std::string_view::npos) {
    line.remove_prefix(result_end + 1);
  }
  line = line.substr(0, std::min(line.find_first_of("[;("), line.find(" =")));
  return demangle(std::string(line.substr(line.find_last_of(" \t") + 1)));
}

std::vector<std::string> names_declared_with(std::string_view ptx,
                                             std::initializer_list<std::string_view> directives) {
  std::vector<std::string> names;
  while (!ptx.empty()) {
    const std::string_view line = ptx.substr(0, ptx.find('\n'));
    ptx.remove_prefix(std::min(ptx.size(), line.size() + 1));
    if (std::ranges::any_of(directives, [&](std::string_view start) { return line.starts_with(start); })) {
      names.push_back(declared_name(line));
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> undefined_device_symbols(std::string_view ptx) {
  std::vector<std::string> names =
      names_declared_with(ptx, {".extern .func", ".extern .global", ".extern .const"});
  for (const char* supplied : {"vprintf", "__assertfail", "malloc", "free"}) std::erase(names, supplied);
  return names;
}

std::vector<std::string> weak_device_variables(std::string_view ptx) {
  std::vector<std::string> names = names_declared_with(ptx, {".weak .global", ".weak .const"});
  std::erase_if(names, [](const std::string& name) { return name.starts_with("vtable for "); });
  return names;
}

}  // namespace anywarp::cc
