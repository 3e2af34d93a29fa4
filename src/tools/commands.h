#pragma once

#include <optional>
#include <string>
#include <vector>

// The subcommands of `anywarp`. Each returns the exit status, or throws Error. Their options are declared in
// main.cpp, the only file that includes CLI11.
namespace anywarp {

// Takes nvcc's arguments, whose syntax CLI11 cannot describe.
int cc_command(const std::vector<std::string>& arguments);

// Replaces this process with the program, so it returns only when that cannot be started.
// An empty device leaves the choice to ANYWARP_DEVICE.
int run_command(const std::string& device, const std::vector<std::string>& program);

int devices_command(bool as_json);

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
