#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>

#include "measure.h"
#include "paths.h"
#include "report.h"
#include "support/error.h"

namespace anywarp::bench {
namespace {

constexpr std::string_view kWarmStartName = "warm_start";

struct Options {
  std::vector<std::string> filters;
  std::map<std::string, std::string> peer_prefixes = {{"intel", ""}, {"pocl", ""}};
  std::string device = "cpu";
  std::string native_driver;
  bool flushes = false;
  bool uses_nvcc = false;
  bool scaling = false;
  bool limits = false;
  double seconds = 0.25;
  bool no_peers = false;
  bool no_check = false;
  bool json = false;
  bool list = false;
  std::string worker_api;

  std::span<const Case> cases() const { return limits ? limit_cases() : all_cases(); }

  bool selects(std::string_view name) const {
    return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
             return name.find(filter) != std::string_view::npos;
           });
  }
};

void declare_options(CLI::App& app, Options& options) {
  app.add_option("names", options.filters, "Run only the benchmarks whose name contains one of these");
  app.add_option("--intel", options.peer_prefixes["intel"], "Install prefix of Intel's CPU OpenCL runtime");
  app.add_option("--pocl", options.peer_prefixes["pocl"], "Install prefix of PoCL");
  app.add_option("--device", options.device,
                 "cpu, vulkan[:N] or amd[:N]; on Vulkan the peers are GLSL shaders")
      ->envname("ANYWARP_DEVICE")
      ->capture_default_str();
  app.add_option("--native", options.native_driver, "NVIDIA's libcuda.so.1, as one more peer")
      ->check(CLI::ExistingFile);
  CLI::Option* ftz = app.add_flag("--ftz", options.flushes,
                                  "Use kernels built with -ftz=true, which flush subnormals as shaders do");
  app.add_flag("--nvcc", options.uses_nvcc, "Use the kernels as nvcc compiles them")->excludes(ftz);
  app.add_flag("--scaling", options.scaling, "Add anywarp on one core as a peer");
  app.add_flag("--limits", options.limits,
               "Time triads beside OpenMP's, and matrix products beside OpenBLAS's");
  app.add_flag("--no-peers", options.no_peers, "Ignore the peers, and check results against thread mode");
  app.add_flag("--no-check", options.no_check, "Without peers, do not run thread mode either");
  app.add_option("--seconds", options.seconds, "Time for each kernel on each runtime; 0 only checks results")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  app.add_flag("--json", options.json, "Print JSON instead of a table");
  app.add_flag("--list", options.list, "Print the benchmarks' names");
  app.add_option("--worker", options.worker_api)->group("");
}

Runtime peer_runtime(const std::string& name, const std::filesystem::path& prefix) {
  const std::filesystem::path root = std::filesystem::absolute(prefix);
  const std::filesystem::path vendors = root / "etc/OpenCL/vendors/";
  if (!std::filesystem::is_directory(vendors)) {
    fail(ErrorKind::InvalidInput, "--{}: {} is not a folder", name, vendors.string());
  }
  return {
      name, "opencl", {"OCL_ICD_VENDORS=" + vendors.string(), "LD_LIBRARY_PATH=" + (root / "lib").string()}};
}

std::deque<Worker> make_workers(const Options& options) {
  const char* words = std::getenv("ANYWARP_DEBUG");
  std::deque<Worker> workers;
  workers.emplace_back(
      Runtime{kOurName, "cuda", {fmt::format("ANYWARP_DEBUG=kernels,{}", words != nullptr ? words : "")}});
  if (options.limits) {
    // Its threads must not spin on into our turn.
    workers.emplace_back(
        Runtime{"host", "host", {"KMP_BLOCKTIME=1", "GOMP_SPINCOUNT=30000", "OPENBLAS_THREAD_TIMEOUT=22"}});
  }
  for (const auto& [name, prefix] : options.peer_prefixes) {
    if (!options.no_peers && !options.limits && !prefix.empty())
      workers.emplace_back(peer_runtime(name, prefix));
  }
  if (options.native_driver.find_first_of(" :") != std::string::npos)
    fail(ErrorKind::InvalidInput, "--native: the path cannot have a space or a colon; make a link to it");
  if (!options.no_peers && !options.native_driver.empty())
    workers.emplace_back(Runtime{"native", "cuda", {"LD_PRELOAD=" + options.native_driver}});
  if (options.device.starts_with("vulkan") && !options.no_peers)
    workers.emplace_back(Runtime{"glsl", "glsl", {}});
  if (!options.device.starts_with("cpu") && !options.no_check)
    workers.emplace_back(Runtime{"the CPU", "cuda", {"ANYWARP_DEVICE=cpu"}, false});
  if (options.scaling) workers.emplace_back(Runtime{"one core", "cuda", {}, true, true});
  if (workers.size() == 1 && !options.no_check) {
    workers.emplace_back(Runtime{"thread mode", "cuda", {"ANYWARP_DEBUG=threads"}, false});
  }
  return workers;
}

std::vector<std::string_view> all_names(const Options& options) {
  std::vector<std::string_view> names;
  if (!options.limits) names = {kWarmStartName, kLaunchCase.name};
  for (const Case& benchmark : options.cases()) names.push_back(benchmark.name);
  return names;
}

void check_filters(const Options& options) {
  for (const std::string& filter : options.filters) {
    const auto matches = [&](std::string_view name) { return name.find(filter) != std::string_view::npos; };
    if (std::ranges::none_of(all_names(options), matches)) {
      fail(ErrorKind::InvalidInput, "no benchmark's name contains '{}'; --list shows them", filter);
    }
  }
}

bool run_benchmarks(const Options& options) {
  check_filters(options);
  setenv("ANYWARP_DEVICE", options.device.c_str(), 1);
  if (options.flushes || options.uses_nvcc) setenv(kBuildVariable, options.flushes ? "_ftz" : "_nvcc", 1);
  if (options.uses_nvcc && !std::filesystem::exists(ptx_path(kLaunchCase.source)))
    fail(ErrorKind::InvalidInput,
         "--nvcc: nvcc's PTX has not been built; `./dev bench --nvcc` does that if nvcc is installed");
  Report report;
  report.has_cold_caches = options.seconds != 0 && options.device == "cpu" && !options.limits &&
                           std::getenv("ANYWARP_CACHE_DIR") == nullptr;
  const TemporaryDirectory caches;
  if (report.has_cold_caches) {
    setenv("ANYWARP_CACHE_DIR", (caches.path() / "anywarp").c_str(), 1);
    setenv("POCL_CACHE_DIR", (caches.path() / "pocl").c_str(), 1);
  }
  std::deque<Worker> workers = make_workers(options);
  report.machine = describe_machine();
  if (!options.limits && options.selects(kWarmStartName))
    report.warm_start = measure_warm_start((install_prefix() / "examples/vector_add").c_str());
  for (Worker& worker : workers) {
    const Runtime& runtime = worker.runtime();
    if (runtime.timed) report.versions[runtime.name] = worker.description();
    if (runtime.timed && runtime.name != kOurName) report.peers.push_back(runtime.name);
  }

  if (!options.json) print_heading(report);
  for (const Case& benchmark : options.cases()) {
    if (!options.selects(benchmark.name)) continue;
    report.cases.push_back(measure_case(benchmark, workers, options.seconds));
    if (!options.json) print_row(report, report.cases.back());
  }
  if (!options.limits && options.selects(kLaunchCase.name))
    report.launch = measure_case(kLaunchCase, workers, options.seconds);
  options.json ? print_json(report) : print_summary(report);
  const auto is_sound = [](const CaseResult& result) { return result.problems.empty(); };
  return std::ranges::all_of(report.cases, is_sound) && (!report.launch || is_sound(*report.launch));
}

}  // namespace
}  // namespace anywarp::bench

int main(int argc, char** argv) {
  using namespace anywarp::bench;
  CLI::App app("Times CUDA kernels on anywarp beside their twins in OpenCL or GLSL.");
  Options options;
  declare_options(app, options);
  CLI11_PARSE(app, argc, argv);
  try {
    if (!options.worker_api.empty()) {
      serve(options.worker_api);
    } else if (options.list) {
      for (const std::string_view name : all_names(options)) fmt::print("{}\n", name);
    } else if (!run_benchmarks(options)) {
      return 1;
    }
  } catch (const anywarp::Error& error) {
    std::fprintf(stderr, "anywarp-bench: %s\n", error.what());
    return 2;
  }
  return 0;
}
