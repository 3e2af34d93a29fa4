#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "worker.h"

namespace anywarp::bench {

inline constexpr const char* kOurName = "anywarp";

struct Timing {
  double best_ms;
  double median_ms;
};

struct CaseResult {
  std::string name;
  std::string mode;                        // as anywarp reported it
  std::map<std::string, Timing> times;     // by runtime; one that failed has none
  std::map<std::string, double> first_ms;  // the first run, with its compile
  std::vector<std::string> agrees_with;
  std::vector<std::string> without_twin;  // the runtimes that have no such kernel
  std::vector<std::string> problems;
};

struct WarmStart {
  double milliseconds;
  double megabytes;
};

// Runs the case on each worker and compares their results with the first one's, which is anywarp.
// Then times each for about `seconds`.
CaseResult measure_case(const Case& benchmark, std::deque<Worker>& workers, double seconds);

// The median time and the peak memory of a program that has run before. Linux counts the caller's own peak
// memory towards a child's, so call this first.
WarmStart measure_warm_start(const char* program);

}  // namespace anywarp::bench
