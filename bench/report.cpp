#include "report.h"

#include <fmt/format.h>
#include <sched.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

namespace anywarp::bench {
namespace {

std::optional<double> best_time(const CaseResult& result, const std::string& runtime) {
  const auto found = result.times.find(runtime);
  return found != result.times.end() ? std::optional(found->second.best_ms) : std::nullopt;
}

// How many times as fast as the peer anywarp is. A speed counts only where the results agree.
std::optional<double> speedup(const CaseResult& result, const std::string& peer) {
  const std::optional<double> ours = best_time(result, kOurName), theirs = best_time(result, peer);
  if (!ours || !theirs || std::ranges::count(result.agrees_with, peer) == 0) return std::nullopt;
  return *theirs / *ours;
}

// Empty unless every case that the runtime has gives a value: a mean that left out the failures would
// flatter.
std::optional<double> geometric_mean(const Report& report, decltype(speedup) value,
                                     const std::string& runtime) {
  double logarithms = 0;
  size_t count = 0;
  for (const CaseResult& result : report.cases) {
    if (std::ranges::count(result.without_twin, runtime) != 0) continue;
    const std::optional<double> term = value(result, runtime);
    if (!term) return std::nullopt;
    logarithms += std::log(*term);
    ++count;
  }
  return count != 0 ? std::optional(std::exp(logarithms / count)) : std::nullopt;
}

// Prints the numbers of a row. `cell` gets best_time or speedup, and a runtime.
template <typename Cell>
void print_cells(const Report& report, std::string_view name, std::string_view mode, Cell cell) {
  const auto print = [](std::optional<double> value) {
    fmt::print(" {:>11}", value ? fmt::format("{:.2f}", *value) : "-");
  };
  fmt::print("{:<19} {:<7}", name, mode);
  print(cell(best_time, kOurName));
  for (const std::string& peer : report.peers) print(cell(best_time, peer));
  for (const std::string& peer : report.peers) print(cell(speedup, peer));
}

using Figures = std::map<std::string, double>;  // by runtime

// What the first runs took beyond later ones, in all.
Figures compile_seconds(const Report& report) {
  Figures seconds;
  for (const CaseResult& result : report.cases) {
    for (const auto& [runtime, timing] : result.times)
      seconds[runtime] += (result.first_ms.at(runtime) - timing.median_ms) / 1000;
  }
  return seconds;
}

Figures launch_microseconds(const CaseResult& launch) {
  Figures microseconds;
  for (const auto& [runtime, timing] : launch.times) microseconds[runtime] = timing.median_ms * 1000;
  return microseconds;
}

void print_figures(std::string_view title, const Figures& figures, std::string_view unit) {
  if (figures.empty()) return;
  fmt::print("\n{}:", title);
  for (const auto& [runtime, figure] : figures) fmt::print("  {} {:.2f} {}", runtime, figure, unit);
  fmt::print("\n");
}

nlohmann::ordered_json or_null(std::optional<double> value) {
  return value ? nlohmann::ordered_json(*value) : nullptr;
}

}  // namespace

std::string describe_machine() {
  std::string model = "unknown processor";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) model = line.substr(line.find(':') + 2);
  }
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  return fmt::format("{}, {} cores", model, CPU_COUNT(&cores));
}

void print_heading(const Report& report) {
  fmt::print("{}\n", report.machine);
  for (const auto& [name, version] : report.versions) fmt::print("{}: {}\n", name, version);
  fmt::print("\n{:<19} {:<7} {:>11}", "kernel", "mode", "anywarp ms");
  for (const std::string& peer : report.peers) fmt::print(" {:>11}", peer + " ms");
  for (const std::string& peer : report.peers) fmt::print(" {:>11}", "x " + peer);
  fmt::print("  results\n");
}

void print_row(const Report& report, const CaseResult& result) {
  print_cells(report, result.name, result.mode,
              [&](auto value, const std::string& runtime) { return value(result, runtime); });
  fmt::print("  {}\n", !result.problems.empty()     ? "FAILED"
                       : result.agrees_with.empty() ? "unchecked"
                                                    : "agree");
  for (const std::string& problem : result.problems) fmt::print("    {}\n", problem);
  std::fflush(stdout);
}

void print_summary(const Report& report) {
  if (!report.cases.empty()) {
    print_cells(report, "geometric mean", "", [&](auto value, const std::string& runtime) {
      return geometric_mean(report, value, runtime);
    });
    fmt::print("\n");
  }
  if (report.has_cold_caches) print_figures("compiling these kernels", compile_seconds(report), "s");
  if (report.launch) {
    print_figures("a launch and its wait", launch_microseconds(*report.launch), "us");
    for (const std::string& problem : report.launch->problems) fmt::print("    {}\n", problem);
  }
  if (report.warm_start) {
    fmt::print("\nwarm start of examples/vector_add: {:.1f} ms, {:.1f} MB\n", report.warm_start->milliseconds,
               report.warm_start->megabytes);
  }
}

void print_json(const Report& report) {
  nlohmann::ordered_json json = {{"machine", report.machine}, {"runtimes", report.versions}};
  for (const CaseResult& result : report.cases) {
    nlohmann::ordered_json row = {{"name", result.name}, {"mode", result.mode}};
    for (const auto& [runtime, timing] : result.times) {
      row["best_ms"][runtime] = timing.best_ms;
      row["median_ms"][runtime] = timing.median_ms;
      row["first_ms"][runtime] = result.first_ms.at(runtime);
    }
    for (const std::string& peer : report.peers) row["speedup"][peer] = or_null(speedup(result, peer));
    row["agrees_with"] = result.agrees_with;
    row["problems"] = result.problems;
    json["kernels"].push_back(row);
  }
  for (const std::string& peer : report.peers) {
    json["geometric_mean_speedup"][peer] = or_null(geometric_mean(report, speedup, peer));
  }
  if (report.has_cold_caches) json["compile_seconds"] = compile_seconds(report);
  if (report.launch) json["launch_microseconds"] = launch_microseconds(*report.launch);
  if (report.warm_start) {
    json["warm_start"] = {{"ms", report.warm_start->milliseconds}, {"mb", report.warm_start->megabytes}};
  }
  fmt::print("{}\n", json.dump(2));
}

}  // namespace anywarp::bench
