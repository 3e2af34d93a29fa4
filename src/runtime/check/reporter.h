#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "contract/findings.h"

namespace anywarp::check {

inline bool is_wanted(Kind kind) { return (info(kind).checks & tool_settings().checks) != 0; }

// Writes findings to the journal: in full the first time for a kind and a place, and then as counts.
// Thread-safe.
class Reporter {
 public:
  void report(Kind kind, const std::string& place, uint64_t count, const std::function<Finding()>& describe);

 private:
  std::mutex mutex_;
  std::set<std::string> keys_;
};

}  // namespace anywarp::check
