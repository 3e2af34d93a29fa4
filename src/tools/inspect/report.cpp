#include "tools/inspect/report.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>

namespace anywarp::inspect {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchemaVersion = 1;

const char* name_of(FileKind kind) {
  switch (kind) {
    case FileKind::Program: return "program";
    case FileKind::SharedLibrary: return "shared_library";
    case FileKind::StaticLibrary: return "static_library";
    case FileKind::Object: return "object";
    case FileKind::Fatbin: return "fatbin";
    case FileKind::Cubin: return "cubin";
    case FileKind::Ptx: break;
  }
  return "ptx";
}

const char* name_of(Cause cause) {
  switch (cause) {
    case Cause::MissingLibrary: return "missing_library";
    case Cause::MissingFunction: return "missing_function";
    case Cause::StaticRuntime: return "static_runtime";
    case Cause::ForeignHost: return "foreign_host";
    case Cause::NoPtx: return "no_ptx";
    case Cause::Invalid: return "invalid";
    case Cause::Unsupported: return "unsupported";
    case Cause::OverLimit: return "over_limit";
    case Cause::Internal: break;
  }
  return "internal";
}

std::string demangle(const std::string& name) {
  // Any other name would be read as a type: "f" as float.
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text != nullptr ? text.get() : name;
}

bool runs(const KernelReport& kernel) { return kernel.problems.empty(); }
bool runs(const ModuleReport& module) {
  return module.problems.empty() &&
         std::ranges::all_of(module.kernels, [](const auto& k) { return runs(k); });
}
bool runs(const Report& report) {
  return report.problems.empty() &&
         std::ranges::all_of(report.modules, [](const auto& m) { return runs(m); });
}

DeviceNeeds all_missing(const Report& report) {
  DeviceNeeds all;
  for (const ModuleReport& module : report.modules) {
    for (const KernelReport& kernel : module.kernels) {
      all.instructions.insert(kernel.missing.instructions.begin(), kernel.missing.instructions.end());
      all.functions.insert(kernel.missing.functions.begin(), kernel.missing.functions.end());
    }
  }
  return all;
}

std::string version_of(const ModuleReport& module) {
  return fmt::format("{}.{}", module.isa_version / 10, module.isa_version % 10);
}

Json json_if(bool is_known, Json value) { return is_known ? std::move(value) : Json(); }

template <typename T>
Json json_of(const std::vector<T>& items);

Json json_of(const Problem& problem) {
  return {{"cause", name_of(problem.cause)}, {"message", problem.message}};
}

Json json_of(const KernelReport& kernel) {
  const KernelMetadata& metadata = kernel.metadata;
  const bool is_vector = metadata.mode == ExecutionMode::Vector;
  return {{"name", kernel.name},
          {"demangled_name", demangle(kernel.name)},
          {"block", kernel.block},
          {"will_run", runs(kernel)},
          {"mode", json_if(runs(kernel), is_vector ? "vector" : "thread")},
          {"mode_reason", json_if(runs(kernel) && !is_vector, metadata.mode_reason)},
          {"lanes", json_if(runs(kernel), metadata.lanes)},
          {"static_shared_bytes", json_if(runs(kernel), metadata.static_shared_bytes)},
          {"local_bytes", json_if(runs(kernel), metadata.local_bytes)},
          {"problems", json_of(kernel.problems)},
          {"missing",
           {{"device_functions", kernel.missing.functions}, {"instructions", kernel.missing.instructions}}}};
}

Json json_of(const ModuleReport& module) {
  const bool was_read = module.isa_version != 0;
  return {{"ptx_version", json_if(was_read, version_of(module))},
          {"ptx_target", json_if(was_read, fmt::format("sm_{}", module.target_sm))},
          {"will_run", runs(module)},
          {"problems", json_of(module.problems)},
          {"kernels", json_of(module.kernels)}};
}

template <typename T>
Json json_of(const std::vector<T>& items) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(json_of(item));
  return array;
}

std::string text_of(const std::vector<Problem>& problems, std::string_view indent) {
  std::string text;
  for (const Problem& problem : problems)
    text += fmt::format("{}will not run: {}\n", indent, problem.message);
  return text;
}

std::string text_of(const KernelReport& kernel) {
  const std::string title = fmt::format("  {}\n", demangle(kernel.name));
  if (!runs(kernel)) return title + text_of(kernel.problems, "    ");
  const KernelMetadata& metadata = kernel.metadata;
  const std::string mode = metadata.mode == ExecutionMode::Vector
                               ? fmt::format("vector mode, {} lanes", metadata.lanes)
                               : "thread mode: " + metadata.mode_reason;
  return fmt::format("{}    block {}x{}x{}: {}\n", title, kernel.block[0], kernel.block[1], kernel.block[2],
                     mode);
}

std::string list_missing(std::string_view what, const std::set<std::string>& names) {
  std::string text = names.empty() ? "" : fmt::format("\nMissing {}:\n", what);
  for (const std::string& name : names) text += fmt::format("  {}\n", demangle(name));
  return text;
}

}  // namespace

std::string to_json(const Report& report) {
  const DeviceNeeds missing = all_missing(report);
  const Json json = {{"schema_version", kSchemaVersion},
                     {"anywarp_version", ANYWARP_VERSION},
                     {"file", report.file},
                     {"file_kind", name_of(report.kind)},
                     {"target", report.target},
                     {"will_run", runs(report)},
                     {"problems", json_of(report.problems)},
                     {"missing",
                      {{"libraries", report.missing_libraries},
                       {"host_functions", report.missing_functions},
                       {"device_functions", missing.functions},
                       {"instructions", missing.instructions}}},
                     {"modules", json_of(report.modules)}};
  // Paths and quoted input need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_text(const Report& report) {
  std::string kind = name_of(report.kind);
  std::ranges::replace(kind, '_', ' ');
  std::string text = fmt::format("{} ({})\n{}", report.file, kind, text_of(report.problems, "  "));
  size_t index = 0, kernels = 0, running = 0;
  for (const ModuleReport& module : report.modules) {
    text += fmt::format("\nModule {}", ++index);
    if (module.isa_version != 0)
      text += fmt::format(": PTX {} for sm_{}", version_of(module), module.target_sm);
    text += "\n" + text_of(module.problems, "  ");
    for (const KernelReport& kernel : module.kernels) {
      text += text_of(kernel);
      ++kernels;
      running += runs(kernel);
    }
  }
  const DeviceNeeds missing = all_missing(report);
  text += list_missing("libraries", report.missing_libraries) +
          list_missing("host functions", report.missing_functions) +
          list_missing("device functions", missing.functions) +
          list_missing("instructions", missing.instructions);
  if (kernels == 0 && runs(report)) return text + "\nNo kernels were found, and nothing is missing.\n";
  text += kernels == 0 ? "\nNo kernels were found."
                       : fmt::format("\nKernels that compile: {} of {}.", running, kernels);
  return text +
         fmt::format(" It {} on {}.\n", runs(report) ? "will run" : "will not run in full", report.target);
}

}  // namespace anywarp::inspect
