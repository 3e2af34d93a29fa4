#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/bench/run.h"

namespace anywarp::bench {

// One card's peaks, by names such as memory, fp64-vector and fp16-matrix-sparse.
using DataSheet = std::map<std::string, double>;

// From entries such as fp64-vector=47.9T. Throws Error.
DataSheet read_data_sheet(const std::vector<std::string>& entries);

// The benchmarks that give these their denominators, and these, in the order to run them.
std::vector<std::string> with_peaks(const std::vector<std::string>& benchmarks);

// Empty for a name that no figure has.
std::string unit_of(const std::string& figure);

// Adds the shares of each device and card, the efficiencies and the ratios.
void relate_figures(Run& run, const DataSheet& sheet);

}  // namespace anywarp::bench
