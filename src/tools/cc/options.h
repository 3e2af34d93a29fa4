#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace anywarp::cc {

using Arguments = std::vector<std::string>;

// What the command produces.
enum class Goal {
  Program,
  Run,
  Archive,
  DeviceLink,
  Object,
  Ptx,
  Fatbin,
  Cubin,
  Preprocess,
  Dependencies,
  Help,
  Version,
  ClangdSettings,
};

inline bool is_device_only(Goal goal) {
  return goal == Goal::Ptx || goal == Goal::Fatbin || goal == Goal::Cubin;
}

constexpr bool only_informs(Goal goal) {
  return goal == Goal::Help || goal == Goal::Version || goal == Goal::ClangdSettings;
}

enum class Language { Cuda, Cxx, C, LinkerInput };

struct Input {
  std::filesystem::path path;
  Language language;
};

struct FloatOptions {
  bool fast_math = false;
  // Unset ones follow fast_math.
  std::optional<bool> flush_denormals;
  std::optional<bool> precise_division;
  std::optional<bool> precise_square_root;
  std::optional<bool> contract;
};

struct DependencyOptions {
  bool while_compiling = false;
  bool system_headers = true;
  bool phony_targets = false;
  std::string file;
  std::string target;
};

// An nvcc command line, checked.
struct Options {
  Goal goal = Goal::Program;
  std::vector<Input> inputs;
  std::optional<Language> forced_language;
  std::string output;
  std::string output_directory;

  std::string standard = "gnu++17";
  Arguments include_directories;
  Arguments system_include_directories;
  Arguments language_flags;  // for every compilation, host and device
  DependencyOptions dependencies;

  std::string host_compiler;
  Arguments host_flags;

  std::vector<int> architectures;  // 75 for sm_75
  FloatOptions floats;
  bool device_debug = false;
  bool optimise_device_debug = false;
  bool line_info = true;
  bool relocatable_device_code = false;

  Arguments libraries;
  Arguments library_directories;
  Arguments linker_flags;
  bool shared_library = false;
  bool link_runtime = true;
  bool link_device_code = true;
  Arguments run_arguments;

  bool forward_unknown = false;
  bool quiet = false;
  bool freestanding = false;  // no standard headers, as under NVRTC
  bool verbose = false;
  bool dry_run = false;
  bool keep = false;
  std::string keep_directory;
};

// Throws Error for an unknown option, a bad value or a missing input.
Options parse_options(const Arguments& command_line);

std::string help_text();

}  // namespace anywarp::cc
