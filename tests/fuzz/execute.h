#pragma once

#include <string>

namespace anywarp::fuzz {

// Makes the launches that the text asks for through the driver API, and returns `out` after each.
std::string run_kernel(const std::string& ptx);

enum class Verdict {
  Same,
  Declined,  // the compiler would choose thread mode, so there is nothing to compare
  Different,
  ThreadModeFailed,
  VectorModeFailed,
};

struct Comparison {
  Verdict verdict;
  std::string details;
};

// Runs the kernel in both modes. Each gets a process, as a process has one mode and a fault is sticky.
Comparison compare_modes(const std::string& ptx);

}  // namespace anywarp::fuzz
