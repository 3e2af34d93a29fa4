#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

// One run of `anywarp bench`, as its JSON has it. Users keep those files: docs/bench.md fixes the format.
namespace anywarp::bench {

inline constexpr int kFormatVersion = 1;

struct Efficiency {
  double ratio = 0;
  double peak = 0;
  std::string peak_name;    // such as fp16-matrix-sparse
  std::string source;       // measured or data-sheet
  std::string denominator;  // both of those, in words
};

struct Power {
  double watts = 0;
  double flops_per_watt = 0;
  std::string source;
};

struct Figure {
  std::string name;
  std::string unit;  // FLOP/s, B/s or s
  double value = 0;  // of the whole job, in its best round
  double sustained = 0;
  int64_t size = 0;
  std::string note;
  std::optional<double> per_device = {};
  std::optional<double> per_card = {};
  std::vector<Efficiency> efficiencies = {};
  std::optional<Power> power = {};
};

struct Ratio {
  std::string name;
  double value = 0;
};

struct Missing {
  std::string name;
  std::string reason;
};

struct Run {
  std::string anywarp_version;
  std::string date;
  std::string label;
  std::string device;
  int ranks = 1;
  int hosts = 1;
  int devices = 1;
  int cards = 1;
  int devices_per_card = 1;
  int multiprocessors = 1;  // of all the devices
  std::vector<Figure> figures;
  std::vector<Ratio> ratios;
  std::vector<Missing> missing;
};

std::string render_table(const Run& run);
std::string render_json(const Run& run);
std::string render_html(std::span<const Run> runs);
// Throws Error.
Run load_run(const std::string& path);

}  // namespace anywarp::bench
