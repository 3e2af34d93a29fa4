#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "contract/findings.h"

namespace anywarp::check {

// The calling thread's stack, to be turned into lines only if a finding needs it.
class HostStack {
 public:
  static HostStack capture();

  Note note(std::string text) const;
  // Equal for equal stacks.
  std::string key() const;
  bool empty() const { return addresses_.empty(); }

 private:
  std::vector<uintptr_t> addresses_;
};

}  // namespace anywarp::check
