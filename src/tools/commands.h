#pragma once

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

struct InspectOptions {
  std::string file;
  std::string target = "cpu";
  std::string block;
  bool as_json = false;
};

int inspect_command(const InspectOptions& options);

}  // namespace anywarp
