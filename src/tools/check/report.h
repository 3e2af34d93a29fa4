#pragma once

#include <string>
#include <vector>

#include "contract/findings.h"

namespace anywarp::check {

// A note with its place in the source.
struct Remark {
  std::string text;
  std::string file = {};  // a binary, if the line is 0; empty for no place
  uint32_t line = 0;
  std::string function = {};  // on the host
  std::string source = {};
};

struct Report {
  Kind kind;
  std::string kernel;  // demangled
  std::vector<Remark> remarks;
  uint64_t count = 0;
  bool is_suppressed = false;
};

// For a terminal, in the form of a compiler's messages.
std::string render_text(const Report& report);
// SARIF 2.1.0.
std::string render_sarif(const std::vector<Report>& reports);

}  // namespace anywarp::check
