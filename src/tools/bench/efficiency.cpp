#include "tools/bench/efficiency.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "support/error.h"
#include "tools/commands.h"

namespace anywarp::bench {
namespace {

struct Kind {
  std::string_view name;
  const char* unit;
  // The units that could do its work. Its efficiency is over the fastest of them, as measured, and over each
  // one in the data sheet.
  std::vector<std::string> peaks = {};
  bool adds_up = true;  // over devices
};

const std::vector<std::string> kHalfUnits = {"fp16-matrix", "fp16-matrix-sparse", "fp16-vector",
                                             "fp32-vector"};
const std::vector<std::string> kDoubleUnits = {"fp64-vector", "fp64-matrix"};

const Kind kKinds[] = {
    {"memory", "B/s", {"memory"}},
    {"launch", "s", {}, false},
    {"launch-queued", "s", {}, false},
    {"fp16-vector", "FLOP/s", {"fp16-vector"}},
    {"fp16-matrix", "FLOP/s", {"fp16-matrix", "fp16-matrix-sparse"}},
    {"fp32-vector", "FLOP/s", {"fp32-vector"}},
    {"fp64-vector", "FLOP/s", {"fp64-vector"}},
    {"fp64-matrix", "FLOP/s", {"fp64-matrix"}},
    {"gemm-fp16", "FLOP/s", kHalfUnits},
    {"gemm-fp32", "FLOP/s", {"fp32-vector", "fp32-matrix"}},
    {"gemm-fp64", "FLOP/s", kDoubleUnits},
    {"attention", "FLOP/s", kHalfUnits},
    {"all-reduce-latency", "s", {}, false},
    {"all-reduce", "B/s", {}, false},
    {"linpack", "FLOP/s", kDoubleUnits},
};

constexpr std::pair<const char*, const char*> kRatios[] = {{"fp16-vector", "fp32-vector"},
                                                           {"fp32-vector", "fp64-vector"},
                                                           {"fp16-matrix", "fp16-vector"},
                                                           {"fp64-matrix", "fp64-vector"}};

const Kind* find_kind(std::string_view name) {
  const Kind* kind = std::ranges::find(kKinds, name, &Kind::name);
  return kind != std::end(kKinds) ? kind : nullptr;
}

const Figure* find_figure(const Run& run, std::string_view name) {
  const auto figure = std::ranges::find(run.figures, name, &Figure::name);
  return figure != run.figures.end() ? &*figure : nullptr;
}

Efficiency efficiency_of(const Figure& figure, const std::string& source, const std::string& name,
                         double peak) {
  const std::string words =
      name == "memory" ? "bandwidth"
                       : fmt::format("{} FP{} {} peak", name.ends_with("sparse") ? "sparse" : "dense",
                                     name.substr(2, 2), name.substr(5, 6));
  return {figure.value / peak, peak, name, source, source + " " + words};
}

void add_efficiencies(Figure& figure, const Kind& kind, const Run& run, const DataSheet& sheet) {
  const Figure* fastest = nullptr;
  for (const std::string& name : kind.peaks) {
    const Figure* peak = find_figure(run, name);
    if (peak != nullptr && peak != &figure && (fastest == nullptr || peak->value > fastest->value))
      fastest = peak;
  }
  if (fastest != nullptr)
    figure.efficiencies.push_back(efficiency_of(figure, "measured", fastest->name, fastest->value));
  for (const std::string& name : kind.peaks) {
    if (sheet.contains(name))
      figure.efficiencies.push_back(
          efficiency_of(figure, "data-sheet", name, sheet.at(name) * run.devices / run.devices_per_card));
  }
}

}  // namespace

DataSheet read_data_sheet(const std::vector<std::string>& entries) {
  static const std::map<std::string, double> kScales = {
      {"", 1}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}, {"P", 1e15}};
  std::set<std::string> names;
  for (const Kind& kind : kKinds) names.insert(kind.peaks.begin(), kind.peaks.end());
  DataSheet sheet;
  for (const std::string& entry : entries) {
    std::istringstream text(entry);
    std::string name, scale;
    double value = 0;
    std::getline(text, name, '=') >> value;
    std::getline(text, scale);
    if (!names.contains(name)) {
      std::string list;
      for (const std::string& known : names) list += (list.empty() ? "" : ", ") + known;
      fail(ErrorKind::InvalidInput, "--data-sheet has no peak '{}'; it has {}", name, list);
    }
    if (!kScales.contains(scale) || value <= 0 || value > 1e30)
      fail(ErrorKind::InvalidInput, "--data-sheet '{}' needs a positive number, as in {}=47.9T", entry, name);
    sheet[name] = value * kScales.at(scale);
  }
  return sheet;
}

std::vector<std::string> with_peaks(const std::vector<std::string>& benchmarks) {
  std::set<std::string> wanted(benchmarks.begin(), benchmarks.end());
  for (const std::string& benchmark : benchmarks) {
    for (const Kind& kind : kKinds) {
      if (!kind.name.starts_with(benchmark)) continue;
      for (const std::string& peak : kind.peaks) wanted.insert(peak.substr(0, peak.find('-')));
    }
  }
  std::vector<std::string> ordered;
  for (const char* name : kBenchmarks) {
    if (benchmarks.empty() || wanted.contains(name)) ordered.emplace_back(name);
  }
  // A long solve can meet a faster machine than the peak before it did.
  if (ordered.back() == "linpack") ordered.emplace_back("fp64");
  return ordered;
}

std::string unit_of(const std::string& figure) {
  return find_kind(figure) != nullptr ? find_kind(figure)->unit : "";
}

void relate_figures(Run& run, const DataSheet& sheet) {
  for (Figure& figure : run.figures) {
    const Kind& kind = *find_kind(figure.name);
    if (!kind.adds_up) continue;
    figure.per_device = figure.value / run.devices;
    figure.per_card = *figure.per_device * run.devices_per_card;
    add_efficiencies(figure, kind, run, sheet);
  }
  for (const auto& [first, second] : kRatios) {
    const Figure *above = find_figure(run, first), *below = find_figure(run, second);
    if (above != nullptr && below != nullptr)
      run.ratios.push_back({fmt::format("{} / {}", first, second), above->value / below->value});
  }
}

}  // namespace anywarp::bench
