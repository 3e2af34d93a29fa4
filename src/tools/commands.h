#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/tool_settings.h"

// The subcommands of `anywarp`. Each returns the exit status, or throws Error. Their options are declared in
// main.cpp, the only file that includes CLI11.
namespace anywarp {

// Takes nvcc's arguments, whose syntax CLI11 cannot describe.
int cc_command(const std::vector<std::string>& arguments);

// Takes nvfortran's.
int fc_command(const std::vector<std::string>& arguments);

// Takes ptxas's.
int ptxas_command(const std::vector<std::string>& arguments);

// Takes gdb's.
int debug_command(const std::vector<std::string>& arguments);

struct ProgramOptions {
  std::string device;  // empty leaves the choice to ANYWARP_DEVICE
  std::vector<std::string> program;
};

struct CheckOptions : ProgramOptions {
  std::vector<uint32_t> checks = {kMemoryChecks, kInitChecks, kRaceChecks, kSyncChecks};
  bool finds_leaks = false;
  std::string kernel;
  std::optional<uint64_t> seed;
  double patience_seconds = 5;
  std::vector<std::string> suppressions;
  std::string sarif;
};

int check_command(const CheckOptions& options);

struct ProfileOptions : ProgramOptions {
  std::string trace = "anywarp-trace.json";
  std::string html;
  std::string json;
  bool counts = false;
  std::string kernel;
};

int profile_command(const ProfileOptions& options);

int devices_command(bool as_json);

// In the order in which they run.
inline constexpr const char* kBenchmarks[] = {"memory", "launch",    "fp16",       "fp32",   "fp64",
                                              "gemm",   "attention", "all-reduce", "linpack"};

struct BenchOptions {
  std::vector<std::string> names;
  std::string device;
  std::string program;  // another build of the measuring program
  double seconds = 1;
  int linpack_order = 0;
  int devices_per_card = 0;
  std::vector<std::string> data_sheet;
  std::optional<double> watts;
  std::vector<std::string> sensors;
  std::string label;
  std::vector<std::string> saved_runs;
  bool as_json = false;
  std::string output;
  std::string html;
};

int bench_command(const BenchOptions& options);

// Which of a file's kernels to compile, and for what.
struct KernelOptions {
  std::string file;
  std::string target = "cpu";
  std::string block;
  std::string kernel;  // a part of the name
  std::optional<size_t> sample;
  unsigned seed = 0;
  unsigned jobs = 0;  // 0 for one on each core
};

struct InspectOptions : KernelOptions {
  bool compiles_all = false;
  bool lists_assembly = false;
  bool as_json = false;
};

int inspect_command(const InspectOptions& options);

struct PrecompileOptions : KernelOptions {
  bool only_launched = false;
};

int precompile_command(const PrecompileOptions& options);

}  // namespace anywarp
