#include <algorithm>

#include "support/error.h"
#include "support/prefix.h"
#include "tools/commands.h"
#include "tools/program.h"

namespace anywarp {

int debug_command(const std::vector<std::string>& arguments) {
  const auto program = std::ranges::find(arguments, "--");
  if (arguments.empty() || arguments[0] == "--help" || arguments[0] == "-h") {
    fmt::print(arguments.empty() ? stderr : stdout,
               R"(Run a program in gdb, which can then stop in kernels that were built with -G
Usage: anywarp debug [GDB_OPTIONS] -- PROGRAM [ARGUMENTS]

Options:
  -h,--help                   Print this help message and exit

All other options are gdb's, such as -ex COMMAND. In gdb, `help cuda` lists the commands for CUDA threads.
ANYWARP_GDB names another gdb.
)");
    return arguments.empty() ? 2 : 0;
  }
  prepare_cpu_environment("", "debug");
  export_tool_settings({Tool::Debug});
  const char* chosen = std::getenv("ANYWARP_GDB");
  std::vector<std::string> command = {chosen != nullptr && *chosen != '\0' ? chosen : "gdb", "-ix",
                                      install_prefix() / "share/anywarp/gdb_extension.py"};
  // With no options, the program needs no dashes before it.
  if (program == arguments.end() && !arguments[0].starts_with('-')) command.emplace_back("--args");
  for (auto word = arguments.begin(); word != arguments.end(); ++word)
    command.push_back(word == program ? "--args" : *word);
  const int status = become_program(command);
  fmt::print(stderr,
             "anywarp debug needs gdb 13 or later, with Python: install it, or name it in ANYWARP_GDB\n");
  return status;
}

}  // namespace anywarp
