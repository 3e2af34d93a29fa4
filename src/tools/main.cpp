#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/commands.h"

namespace anywarp {
namespace {

using Action = std::function<int()>;

struct Command {
  const char* name;
  const char* summary;
  // Declares the command's options, and returns what to do once they are parsed.
  Action (*declare)(CLI::App& command);
  // Instead of `declare`, for a command that parses its own arguments.
  int (*run_unparsed)(const std::vector<std::string>& arguments) = nullptr;
};

constexpr Command kCommands[] = {
    {"cc", "Compile and link CUDA programs; takes nvcc's arguments", nullptr, cc_command},
};

int dispatch(int argc, char** argv) {
  CLI::App app("Builds and runs CUDA programs without NVIDIA hardware or software.", "anywarp");
  app.set_version_flag("--version", "anywarp " ANYWARP_VERSION);
  app.require_subcommand(0, 1);
  Action chosen;
  for (const Command& command : kCommands) {
    if (command.run_unparsed && argc > 1 && std::string_view(argv[1]) == command.name) {
      return command.run_unparsed({argv + 2, argv + argc});
    }
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    if (command.declare) parser->callback([&chosen, action = command.declare(*parser)] { chosen = action; });
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (chosen) return chosen();
  fmt::print(stderr, "{}", app.help());
  return 2;
}

}  // namespace
}  // namespace anywarp

int main(int argc, char** argv) {
  try {
    return anywarp::dispatch(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "anywarp: error: {}\n", error.what());
    return 1;
  }
}
