#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tools/commands.h"
#include "tools/program.h"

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

void declare_program(CLI::App& command, ProgramOptions& options,
                     const char* devices = "cpu, vulkan[:N] or amd[:N]") {
  command.add_option("--device", options.device, fmt::format("{}; ANYWARP_DEVICE does the same", devices));
  command.add_option("PROGRAM", options.program, "The program and its arguments")->required();
  command.positionals_at_end();
}

Action declare_run(CLI::App& command) {
  const auto options = std::make_shared<ProgramOptions>();
  declare_program(command, *options);
  return [=] {
    prepare_environment(options->device);
    return become_program(options->program);
  };
}

Action declare_check(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  const auto only = std::make_shared<std::vector<std::string>>();
  static const std::map<std::string, uint32_t> kGroups = {{"memory", kMemoryChecks},
                                                          {"init", kInitChecks},
                                                          {"race", kRaceChecks},
                                                          {"sync", kSyncChecks},
                                                          {"leaks", kLeakChecks}};
  declare_program(command, *options, "cpu or cpu:N");
  command.add_option("--only", *only, "The checks to make, with commas between; memory alone is much faster")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(kGroups));
  command.add_flag("--leaks", options->finds_leaks, "Also report memory that is never freed");
  command.add_option("--kernel", options->kernel, "Check only the kernels that have this in their names");
  command
      .add_option("--seed", options->seed,
                  "Run blocks and warps one at a time, in an order that the number decides")
      ->check(CLI::NonNegativeNumber);
  command
      .add_option("--patience", options->patience_seconds,
                  "The seconds of polling that count as a deadlock; the default is 5")
      ->check(CLI::Range(0.1, 1e6));
  command.add_option("--suppress", options->suppressions, "A file of findings to leave out")
      ->allow_extra_args(false);
  command.add_option("--sarif", options->sarif, "Write the findings to this file too, as SARIF");
  return [=] {
    if (!only->empty()) options->checks.clear();
    for (const std::string& group : *only) options->checks.push_back(kGroups.at(group));
    return check_command(*options);
  };
}

Action declare_profile(CLI::App& command) {
  const auto options = std::make_shared<ProfileOptions>();
  declare_program(command, *options);
  command.add_option("-o,--output", options->trace,
                     "The trace, for Perfetto; the default is " + options->trace);
  command.add_option("--html", options->html, "Write a report with a timeline and a roofline to this file");
  command.add_option("--json", options->json, "Write the totals and the counts to this file");
  command.add_flag("--count", options->counts,
                   "Run the program a second time, and count what each line of its kernels does");
  command.add_option("--kernel", options->kernel, "Count only in the kernels that have this in their names")
      ->needs("--count");
  return [=] { return profile_command(*options); };
}

Action declare_bench(CLI::App& command) {
  const auto options = std::make_shared<BenchOptions>();
  command
      .add_option("NAME", options->names,
                  "What to measure, along with the peaks that it is compared with; the default is all")
      ->check(CLI::IsMember(std::vector<std::string>(std::begin(kBenchmarks), std::end(kBenchmarks))));
  command.add_option("--device", options->device, "cpu, vulkan[:N] or amd[:N]; ANYWARP_DEVICE does the same");
  command.add_option("--program", options->program,
                     "Run this build of the measuring program, such as nvcc's");
  command.add_option("--seconds", options->seconds, "How long to repeat each measurement; the default is 1")
      ->check(CLI::Range(0.0, 3600.0));
  command.add_option("--order", options->linpack_order, "Linpack's number of equations")
      ->check(CLI::Range(1, 1 << 24));
  command
      .add_option("--data-sheet", options->data_sheet,
                  "One card's peaks, as in fp64-vector=47.9T,memory=3.2T")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--devices-per-card", options->devices_per_card, "For a card that does not say so itself")
      ->check(CLI::Range(1, 1024));
  command.add_option("--watts", options->watts, "The power that the whole job draws")
      ->check(CLI::Range(1e-3, 1e9));
  command
      .add_option("--sensor", options->sensors,
                  "A hwmon or RAPL folder to read the power from; several are added")
      ->allow_extra_args(false)
      ->excludes("--watts");
  command.add_option("--label", options->label, "The run's name in comparisons");
  command.add_option("-o,--output", options->output, "Save the run to this file, as JSON");
  CLI::Option* compare =
      command.add_option("--compare", options->saved_runs, "Show these saved runs, and measure nothing");
  for (CLI::Option* option : command.get_options()) {
    if (option != compare && option != command.get_help_ptr()) compare->excludes(option);
  }
  command.add_flag("--json", options->as_json, "Print JSON in place of the table");
  command.add_option("--html", options->html, "Write a page that compares the runs, and plots their scaling");
  return [=] { return bench_command(*options); };
}

Action declare_devices(CLI::App& command) {
  const CLI::Option* json = command.add_flag("--json")->description("Print the list as JSON");
  return [=] { return devices_command(json->count() > 0); };
}

void declare_kernel_options(CLI::App& command, KernelOptions& options) {
  command.add_option("--target", options.target,
                     "A device, an AMD chip such as gfx942, or radv:CHIP; the default is cpu");
  command.add_option("--kernel", options.kernel, "Compile only the kernels that have this in their names");
  command.add_option("--block", options.block, "The block shape to compile for, such as 256 or 16x16");
  command.add_option("--sample", options.sample, "Compile only so many kernels, chosen at random")
      ->check(CLI::NonNegativeNumber);
  command.add_option("--seed", options.seed, "Choose another sample");
  command.add_option("-j,--jobs", options.jobs,
                     "The compiles to run at once; the default is one for each core");
  command.add_option("FILE", options.file, "A program, a library, an object, a fatbin or PTX")->required();
}

Action declare_inspect(CLI::App& command) {
  const auto options = std::make_shared<InspectOptions>();
  declare_kernel_options(command, *options);
  command.add_flag("--all", options->compiles_all, "Compile every kernel, however many there are")
      ->excludes("--sample");
  command.add_flag("--assembly", options->lists_assembly,
                   "Show each kernel's assembly, for an AMD or RADV target");
  command.add_flag("--json", options->as_json, "Print the report as JSON");
  return [=] { return inspect_command(*options); };
}

Action declare_precompile(CLI::App& command) {
  const auto options = std::make_shared<PrecompileOptions>();
  declare_kernel_options(command, *options);
  command.add_flag("--launched", options->only_launched, "Compile only what earlier runs have launched");
  return [=] { return precompile_command(*options); };
}

constexpr Command kCommands[] = {
    {"cc", "Compile and link CUDA programs; takes nvcc's arguments", nullptr, cc_command},
    {"fc", "Compile and link CUDA Fortran; takes nvfortran's arguments", nullptr, fc_command},
    {"run", "Run a CUDA program on anywarp's libraries", declare_run},
    {"devices", "List the devices and their limits", declare_devices},
    {"inspect", "Say whether a program will run, in which mode, and what is missing", declare_inspect},
    {"precompile", "Fill the cache with the kernels of a program or library", declare_precompile},
    {"check", "Find bad accesses, races and deadlocks in a program's kernels", declare_check},
    {"debug", "Run a program in gdb, and stop in its kernels", nullptr, debug_command},
    {"profile", "Show where a program's time goes", declare_profile},
    {"bench", "Measure a device, or a job's devices, and their efficiency", declare_bench},
};

constexpr const char* kHelpFooter = R"(Examples:
  anywarp cc -O2 app.cu -o app && ./app
  anywarp inspect app
  anywarp check -- ./app
  anywarp COMMAND --help

Environment:
  ANYWARP_DEVICE              The device that programs run on; the default is cpu
  ANYWARP_COMPUTE_CAPABILITY  The version that the device reports, such as 8.6
  ANYWARP_CACHE_DIR           The folder for compiled kernels
  ANYWARP_CACHE_MB            The size of that cache
  ANYWARP_DEBUG               Words such as kernels, api or threads, separated by commas

The manual is in share/doc/anywarp/docs of an installation, and in docs/ of the source.)";

int dispatch(int argc, char** argv) {
  if (argc > 0 && std::string_view(argv[0]).ends_with("nvcc")) return cc_command({argv + 1, argv + argc});
  if (argc > 0 && std::string_view(argv[0]).ends_with("ptxas")) return ptxas_command({argv + 1, argv + argc});
  if (argc > 0 && std::string_view(argv[0]).ends_with("anywarp-gdb"))
    return debug_command({argv + 1, argv + argc});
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
  app.footer(kHelpFooter);  // Set last, or the commands would inherit it.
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
  } catch (const anywarp::ProgramNotStarted& failure) {
    return failure.status;
  } catch (const std::exception& error) {
    fmt::print(stderr, "anywarp: error: {}\n", error.what());
    return 1;
  }
}
