#pragma once

#include <map>

#include "tools/check/report.h"

namespace anywarp::check {

// Finds the lines of host code, with addr2line.
class HostLines {
 public:
  // The first few of the user's own calls, innermost first, without texts. If there is no line information,
  // the first binary that is neither ours nor the system's.
  std::vector<Remark> find(const std::vector<Frame>& stack);

 private:
  // With the functions that were inlined there first.
  const std::vector<Remark>& look_up(const Frame& frame);

  std::map<std::pair<std::string, uint64_t>, std::vector<Remark>> known_;
};

}  // namespace anywarp::check
