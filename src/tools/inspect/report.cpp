#include "tools/inspect/report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runtime/specialisation.h"
#include "support/demangle.h"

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

struct Explanation {
  const char* name;
  const char* message;
};

Explanation explain(SlowCause cause) {
  switch (cause) {
    case SlowCause::Gather: return {"gather", "neighbouring threads read unrelated addresses, one at a time"};
    case SlowCause::Scatter:
      return {"scatter", "neighbouring threads write unrelated addresses, one at a time"};
    case SlowCause::Atomic: return {"atomic", "atomics on different addresses run one thread at a time"};
    case SlowCause::DivergentLoop:
      return {"divergent_loop", "threads leave this loop at different times, and wait for the last"};
    case SlowCause::DivergentBranch: break;
  }
  return {"divergent_branch", "threads take different sides of this branch, and wait for each other"};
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

bool has_code(const KernelReport& kernel) { return kernel.was_compiled && runs(kernel); }

struct Counts {
  size_t kernels = 0, failing = 0, vector_mode = 0, thread_mode = 0, not_compiled = 0;
};

Counts count_kernels(const Report& report) {
  Counts counts;
  for (const ModuleReport& module : report.modules) {
    for (const KernelReport& kernel : module.kernels) {
      ++counts.kernels;
      if (has_code(kernel)) {
        ++(kernel.metadata.mode == ExecutionMode::Vector ? counts.vector_mode : counts.thread_mode);
      } else {
        ++(runs(kernel) ? counts.not_compiled : counts.failing);
      }
    }
  }
  return counts;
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

Json json_of(const SlowSpot& spot) {
  const auto [name, message] = explain(spot.cause);
  return {{"cause", name},
          {"file", spot.file},
          {"line", spot.line},
          {"loop_depth", spot.loop_depth},
          {"message", message}};
}

Json json_of(const Usage& usage) {
  const amd::Resources& used = usage.resources;
  return {{"vector_registers", used.vector_registers},
          {"scalar_registers", used.scalar_registers},
          {"spilled_vector_registers", used.spilled_vector_registers},
          {"spilled_scalar_registers", used.spilled_scalar_registers},
          {"lds_bytes", used.lds_bytes},
          {"private_bytes", used.private_bytes},
          {"waves_per_simd", usage.waves},
          {"max_waves_per_simd", usage.most_waves},
          {"assembly", json_if(!usage.assembly.empty(), usage.assembly)}};
}

Json json_of(const KernelReport& kernel) {
  const KernelMetadata& metadata = kernel.metadata;
  const bool is_vector = metadata.mode == ExecutionMode::Vector;
  return {{"name", kernel.name},
          {"demangled_name", demangle(kernel.name)},
          {"block", kernel.block},
          {"will_run", runs(kernel)},
          {"compiled", kernel.was_compiled},
          {"mode", json_if(has_code(kernel), is_vector ? "vector" : "thread")},
          {"mode_reason", json_if(has_code(kernel) && !is_vector, metadata.mode_reason)},
          {"lanes", json_if(has_code(kernel), metadata.lanes)},
          {"static_shared_bytes", json_if(has_code(kernel), metadata.static_shared_bytes)},
          {"local_bytes", json_if(has_code(kernel), metadata.local_bytes)},
          {"slow_spots", json_if(has_code(kernel), json_of(metadata.slow_spots))},
          {"gpu", kernel.usage ? json_of(*kernel.usage) : Json()},
          {"problems", json_of(kernel.problems)},
          {"missing",
           {{"device_functions", kernel.missing.functions}, {"instructions", kernel.missing.instructions}}}};
}

Json json_of(const ModuleReport& module) {
  const bool was_read = module.isa_version != 0;
  return {{"file", module.file},
          {"ptx_version", json_if(was_read, version_of(module))},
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

std::string text_of(const Usage& usage) {
  const amd::Resources& used = usage.resources;
  return fmt::format(
      "    registers: {} vector, {} scalar; spilled: {} vector, {} scalar\n"
      "    LDS: {} bytes; private: {} bytes a thread; occupancy: {} of {} waves a SIMD\n{}",
      used.vector_registers, used.scalar_registers, used.spilled_vector_registers,
      used.spilled_scalar_registers, used.lds_bytes, used.private_bytes, usage.waves, usage.most_waves,
      usage.assembly);
}

std::string text_of(const KernelReport& kernel) {
  const std::string title = fmt::format("  {}\n", demangle(kernel.name));
  if (!runs(kernel)) return title + text_of(kernel.problems, "    ");
  std::string text = fmt::format("{}    block {}x{}x{}: {}\n", title, kernel.block[0], kernel.block[1],
                                 kernel.block[2], runtime::describe_mode(kernel.metadata));
  if (kernel.usage) text += text_of(*kernel.usage);
  for (const SlowSpot& spot : kernel.metadata.slow_spots) {
    text += fmt::format("    slow at {}:{}{}: {}\n", spot.file, spot.line,
                        spot.loop_depth != 0 ? ", in a loop" : "", explain(spot.cause).message);
  }
  return text;
}

// Only the kernels that there is something to say about.
std::string text_of(const ModuleReport& module, size_t number, const Report& report) {
  std::string text = text_of(module.problems, "  ");
  for (const KernelReport& kernel : module.kernels) {
    if (kernel.was_compiled || !runs(kernel)) text += text_of(kernel);
  }
  if (text.empty()) return text;
  return fmt::format(
      "\nModule {}{}{}\n{}", number, module.file != report.file ? " in " + module.file : "",
      module.isa_version != 0 ? fmt::format(": PTX {} for sm_{}", version_of(module), module.target_sm) : "",
      text);
}

std::string verdict_on(const Report& report) {
  const Counts counts = count_kernels(report);
  if (counts.kernels == 0 && runs(report)) return "No kernels were found, and nothing is missing.\n";
  const std::string verdict =
      fmt::format("It {} on {}", runs(report) ? "will run" : "will not run in full", report.target);
  if (counts.kernels == 0) return fmt::format("No kernels were found. {}.\n", verdict);
  const size_t compiling = counts.vector_mode + counts.thread_mode;
  if (counts.not_compiled == 0) {
    return fmt::format("Kernels that compile: {} of {}. {}.\n", compiling, counts.kernels, verdict);
  }
  return fmt::format(
      "Kernels: {}, of which {} fail, {} compile, and {} were only read; --sample N or --all compiles "
      "them.\n{}{}.\n",
      counts.kernels, counts.failing, compiling, counts.not_compiled, verdict,
      runs(report) ? ", as far as that tells" : "");
}

std::string list_missing(std::string_view what, const std::set<std::string>& names) {
  std::string text = names.empty() ? "" : fmt::format("\nMissing {}:\n", what);
  for (const std::string& name : names) text += fmt::format("  {}\n", demangle(name));
  return text;
}

}  // namespace

std::string to_json(const Report& report) {
  const DeviceNeeds missing = all_missing(report);
  const Counts counts = count_kernels(report);
  const Json json = {{"schema_version", kSchemaVersion},
                     {"anywarp_version", ANYWARP_VERSION},
                     {"file", report.file},
                     {"file_kind", name_of(report.kind)},
                     {"target", report.target},
                     {"linked_files", report.libraries},
                     {"will_run", runs(report)},
                     {"counts",
                      {{"kernels", counts.kernels},
                       {"failing", counts.failing},
                       {"vector_mode", counts.vector_mode},
                       {"thread_mode", counts.thread_mode},
                       {"not_compiled", counts.not_compiled}}},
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
  std::string text = fmt::format("{} ({})\n", report.file, kind);
  for (const std::string& library : report.libraries) text += fmt::format("  with {}\n", library);
  text += text_of(report.problems, "  ");
  for (size_t i = 0; i < report.modules.size(); ++i) text += text_of(report.modules[i], i + 1, report);
  const DeviceNeeds missing = all_missing(report);
  text += list_missing("libraries", report.missing_libraries) +
          list_missing("host functions", report.missing_functions) +
          list_missing("device functions", missing.functions) +
          list_missing("instructions", missing.instructions);
  return text + "\n" + verdict_on(report);
}

}  // namespace anywarp::inspect
