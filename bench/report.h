#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "measure.h"

namespace anywarp::bench {

struct Report {
  std::string machine;
  std::map<std::string, std::string> versions;  // by runtime
  std::vector<std::string> peers;
  std::optional<WarmStart> warm_start;
  std::vector<CaseResult> cases;
  std::optional<CaseResult> launch;
  bool has_cold_caches = false;
};

std::string describe_machine();

// A table in three parts, so that rows appear as they are measured.
void print_heading(const Report& report);
void print_row(const Report& report, const CaseResult& result);
void print_summary(const Report& report);

void print_json(const Report& report);

}  // namespace anywarp::bench
