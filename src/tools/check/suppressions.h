#pragma once

#include "tools/check/report.h"

namespace anywarp::check {

// The rules of suppression files, which docs/check.md describes.
class Suppressions {
 public:
  // Throws Error, with the line.
  void read(const std::string& path);
  bool cover(const Report& report) const;

 private:
  struct Rule {
    std::string kind;
    std::string pattern;
  };

  std::vector<Rule> rules_;
};

}  // namespace anywarp::check
