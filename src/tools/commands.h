#pragma once

#include <string>
#include <vector>

// The subcommands of `anywarp`. Each returns the exit status, or throws Error. Their options are declared in
// main.cpp, the only file that includes CLI11.
namespace anywarp {

// Takes nvcc's arguments, whose syntax CLI11 cannot describe.
int cc_command(const std::vector<std::string>& arguments);

}  // namespace anywarp
