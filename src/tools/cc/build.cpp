#include "tools/cc/build.h"

#include <cstdio>
#include <utility>

#include "compiler/ptx/link_modules.h"
#include "support/error.h"
#include "support/files.h"
#include "support/prefix.h"
#include "support/process.h"
#include "tools/cc/architecture.h"
#include "tools/cc/command_lines.h"
#include "tools/cc/device_link.h"
#include "tools/cc/fatbin.h"
#include "tools/cc/nvidia_toolkit.h"
#include "tools/cc/source_repair.h"

namespace anywarp::cc {
namespace {

namespace fs = std::filesystem;

struct ToolFailed {};

// One repair can uncover the need for another, but not without end.
constexpr int kMaxRepairRounds = 16;

Arguments parsable_diagnostics() {
  return {"-fno-caret-diagnostics", "-ferror-limit=0", "-fmacro-backtrace-limit=0", "-Xclang",
          "-fno-diagnostics-use-presumed-location"};
}

class Build {
 public:
  explicit Build(Options options) : options_(std::move(options)) {
    avoid_nvidia_toolkit(options_, scratch_.path());
  }

  int run() {
    if (options_.goal == Goal::Program || options_.goal == Goal::Run) return link();
    if (options_.goal == Goal::Archive) {
      archive();
    } else if (options_.goal == Goal::DeviceLink) {
      const fs::path output = output_path("a_dlink.o");
      link_device_code(DeviceLink(options_, compile_objects_for(output)), output);
    } else if (options_.goal == Goal::Preprocess || options_.goal == Goal::Dependencies) {
      preprocess();
    } else {
      compile_each();
    }
    return 0;
  }

 private:
  ProcessStatus execute(const Arguments& command, const ProcessStreams& streams = {}) const {
    if (options_.verbose || options_.dry_run) {
      std::string line = "#$";
      for (const std::string& argument : command) line += " " + quote(argument);
      fmt::print(stderr, "{}\n", line);
    }
    return options_.dry_run ? ProcessStatus() : run_process(command, streams);
  }

  void run_tool(const Arguments& command, const ProcessStreams& streams = {}) const {
    const ProcessStatus status = execute(command, streams);
    if (status.signal != 0) fail(ErrorKind::System, "{} was killed by signal {}", command[0], status.signal);
    if (status.exit_code != 0) throw ToolFailed();
  }

  fs::path output_path(const fs::path& default_name) const {
    return options_.output_directory / (options_.output.empty() ? default_name : fs::path(options_.output));
  }

  // Numbered, since sources in different folders can share a name.
  fs::path scratch_path(const fs::path& source, const char* suffix) {
    const fs::path folder = scratch_.path() / std::to_string(scratch_files_++);
    fs::create_directory(folder);
    return folder / source.filename().replace_extension(suffix);
  }

  fs::path intermediate_path(const fs::path& source, const char* suffix) {
    if (!options_.keep) return scratch_path(source, suffix);
    return options_.keep_directory / source.filename().replace_extension(suffix);
  }

  // Flags that make clang read the repaired copies.
  Arguments substitute(const RepairedFiles& files) {
    Arguments flags;
    for (const auto& [file, text] : files) {
      const fs::path copy = scratch_path(file, ".repaired");
      write_file(copy, text);
      flags += {"-Xclang", "-remap-file", "-Xclang", file + ";" + copy.string()};
    }
    return flags;
  }

  static void check_self_contained(const Input& source, const std::string& ptx) {
    const std::vector<std::string> undefined = ptx::undefined_symbols(ptx);
    if (undefined.empty()) return;
    fail(ErrorKind::InvalidInput,
         "{}: device code uses '{}', which this file does not define; -rdc=true links device code across "
         "files",
         source.path.string(), undefined.front());
  }

  int target() const { return ptx_target(choose_architecture(options_.architectures)); }

  // For both passes. clang adds the id to the names of static kernels and variables.
  Arguments relocation_flags(const Input& source) const {
    if (!options_.relocatable_device_code) return {};
    return {"-Xclang", "-fgpu-rdc", "-cuid=" + module_id(options_, source.path)};
  }

  // Returns the flags that the host pass needs to read the same text.
  Arguments compile_ptx(const Input& source, const fs::path& ptx, const Arguments& extra_flags) {
    Arguments command = device_compile_command(options_) + relocation_flags(source) + extra_flags;
    command += {"-S", path_argument(source.path), "-o", ptx == "-" ? "-" : path_argument(ptx)};
    RepairedFiles repaired;
    Arguments substitutions;
    for (int round = 0; round < kMaxRepairRounds; ++round) {
      const MemoryFile diagnostics("diagnostics");
      // Shared, constant and local addresses have 32 bits on every device, so short pointers save work later.
      const Arguments attempt =
          command + substitutions + Arguments{"-fcuda-short-ptr"} + parsable_diagnostics();
      if (execute(attempt, {.error = diagnostics.descriptor()}).exit_code == 0) return substitutions;
      if (!repair_sources(diagnostics.read(), repaired)) break;
      substitutions = substitute(repaired);
    }
    // This shows the user the errors. Or it succeeds: with short pointers, LLVM 22's back end stops at a
    // device function that indexes a struct passed by value.
    run_tool(command + substitutions);
    return substitutions;
  }

  Arguments compile_fatbin(const Input& source, const fs::path& fatbin, const Arguments& extra_flags) {
    const fs::path ptx_file = intermediate_path(source.path, ".ptx");
    Arguments repairs = compile_ptx(source, ptx_file, extra_flags);
    if (options_.dry_run) return repairs;
    std::string ptx = read_file(ptx_file);
    if (options_.relocatable_device_code) {
      ptx = mark_relocatable(ptx, module_id(options_, source.path));
    } else {
      check_self_contained(source, ptx);
    }
    write_file(fatbin, make_fatbin(ptx, target()));
    return repairs;
  }

  void compile_object(const Input& source, const fs::path& object, const Arguments& extra_flags) {
    Arguments command = host_compile_command(options_, source.language) + extra_flags;
    if (source.language == Language::Cuda) {
      const fs::path fatbin = intermediate_path(source.path, ".fatbin");
      command += compile_fatbin(source, fatbin, {}) + relocation_flags(source);
      command += {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", path_argument(fatbin)};
    }
    run_tool(command + Arguments{"-c", path_argument(source.path), "-o", path_argument(object)});
  }

  Arguments rule_flags(const fs::path& default_target) const {
    const DependencyOptions& rule = options_.dependencies;
    Arguments flags = rule.target.empty() ? Arguments{"-MQ", default_target} : Arguments{"-MT", rule.target};
    if (rule.phony_targets) flags += {"-MP"};
    return flags;
  }

  // Has the compiler write a rule for `target`, which save_rules collects.
  Arguments request_rule(const fs::path& target) {
    if (!options_.dependencies.while_compiling) return {};
    rule_files_.push_back(scratch_path("rule", ".d"));
    return rule_flags(target) +
           Arguments{options_.dependencies.system_headers ? "-MD" : "-MMD", "-MF", rule_files_.back()};
  }

  // __has_include can find the files that cover NVIDIA's headers, and they will be gone when make looks.
  std::string without_scratch_files(std::string rules) const {
    for (size_t at = 0; (at = rules.find(scratch_.path().string() + "/", at)) != std::string::npos;) {
      rules.erase(at, rules.find_first_of(" \n", at) - at);
    }
    return rules;
  }

  void save_rules(fs::path target) {
    if (rule_files_.empty() || options_.dry_run) return;
    std::string rules;
    for (const fs::path& file : std::exchange(rule_files_, {})) rules += read_file(file);
    const std::string& named = options_.dependencies.file;
    write_file(named.empty() ? target.replace_extension(".d") : fs::path(named),
               without_scratch_files(rules));
  }

  // The inputs that the goal applies to.
  std::vector<Input> sources() const {
    const bool device_only = is_device_only(options_.goal);
    std::vector<Input> sources = options_.inputs;
    for (const Input& input : sources) {
      if (device_only ? input.language == Language::Cuda : input.language != Language::LinkerInput) continue;
      fail(ErrorKind::InvalidInput, "'{}' is not a {} file, and nothing is being linked", input.path.string(),
           device_only ? "CUDA source" : "source");
    }
    return sources;
  }

  void compile_each() {
    if (options_.inputs.size() > 1 && (!options_.output.empty() || !options_.dependencies.file.empty())) {
      fail(ErrorKind::InvalidInput, "-o and -MF name one file, but each of the {} inputs has its own output",
           options_.inputs.size());
    }
    const Goal goal = options_.goal;
    for (const Input& source : sources()) {
      const char* suffix = goal == Goal::Ptx      ? ".ptx"
                           : goal == Goal::Fatbin ? ".fatbin"
                           : goal == Goal::Cubin  ? ".cubin"
                                                  : ".o";
      const fs::path output = output_path(source.path.filename().replace_extension(suffix));
      const Arguments rule = request_rule(output);
      if (goal == Goal::Ptx) compile_ptx(source, output, rule);
      if (goal == Goal::Fatbin || goal == Goal::Cubin) compile_fatbin(source, output, rule);
      if (goal == Goal::Object) compile_object(source, output, rule);
      save_rules(output);
    }
  }

  void preprocess() {
    const bool wants_rule = options_.goal == Goal::Dependencies;
    const MemoryFile text("preprocessed");
    for (const Input& source : sources()) {
      Arguments command = source.language == Language::Cuda && !wants_rule
                              ? device_compile_command(options_)
                              : host_compile_command(options_, source.language);
      command += {!wants_rule ? "-E" : options_.dependencies.system_headers ? "-M" : "-MM"};
      if (wants_rule)
        command += rule_flags(options_.output_directory / source.path.filename().replace_extension(".o"));
      run_tool(command + Arguments{path_argument(source.path)}, {.output = text.descriptor()});
    }
    if (options_.dry_run) return;
    const bool has_rule_file = wants_rule && !options_.dependencies.file.empty();
    const std::string result = wants_rule ? without_scratch_files(text.read()) : text.read();
    const std::string& file = has_rule_file ? options_.dependencies.file : options_.output;
    if (file.empty() || file == "-") {
      fmt::print("{}", result);
    } else {
      write_file(file, result);
    }
  }

  Arguments compile_objects_for(const fs::path& output) {
    Arguments objects;
    for (const Input& input : options_.inputs) {
      const bool is_source = input.language != Language::LinkerInput;
      objects.push_back(is_source ? scratch_path(input.path, ".o").string() : path_argument(input.path));
      if (is_source) compile_object(input, objects.back(), request_rule(output));
    }
    save_rules(output);
    return objects;
  }

  void archive() {
    const fs::path output = output_path("a.a");
    const Arguments objects = compile_objects_for(output);
    if (!options_.dry_run && fs::is_regular_file(output)) fs::remove(output);
    run_tool(Arguments{llvm_tool("llvm-ar"), "qcsL", path_argument(output)} + objects);
  }

  void link_device_code(const DeviceLink& link, const fs::path& object) {
    const fs::path source = scratch_path("device_link", ".c");
    link.write_source(source, target());
    run_tool({llvm_tool("clang"), "-std=c23", "-fPIC", "-c", source, "-o", path_argument(object)});
  }

  int link() {
    const fs::path output = output_path("a.out");
    Arguments objects = compile_objects_for(output);
    if (const DeviceLink link(options_, objects); options_.link_device_code && !link.empty()) {
      objects.push_back(scratch_path("device_link", ".o"));
      link_device_code(link, objects.back());
    }
    run_tool(link_command(options_, objects, output));
    if (options_.goal != Goal::Run) return 0;
    return execute(Arguments{fs::absolute(output)} + options_.run_arguments).exit_code;
  }

  Options options_;
  TemporaryDirectory scratch_;
  int scratch_files_ = 0;
  std::vector<fs::path> rule_files_;
};

}  // namespace

int build(const Options& options) {
  try {
    return Build(options).run();
  } catch (const ToolFailed&) {
    return 1;
  }
}

}  // namespace anywarp::cc
