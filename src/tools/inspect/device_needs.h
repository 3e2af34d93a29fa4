#pragma once

#include <functional>
#include <map>
#include <set>

#include "compiler/ptx/module.h"
#include "tools/inspect/report.h"

namespace anywarp::inspect {

// Finds all that a kernel lacks, where the compiler stops at the first thing. It follows direct calls.
class NeedsFinder {
 public:
  // Says whether anywarp refuses the kernel `name` of the module `ptx` as unsupported.
  using Probe = std::function<bool(const std::string& ptx, const std::string& name)>;

  NeedsFinder(const ptx::Module& module, Probe is_unsupported)
      : module_(module), is_unsupported_(std::move(is_unsupported)) {}

  DeviceNeeds missing_for(const ptx::Function& kernel);

 private:
  struct Summary {
    DeviceNeeds missing;
    std::set<const ptx::Function*> callees;
  };

  const Summary& summary_of(const ptx::Function& function);

  const ptx::Module& module_;
  const Probe is_unsupported_;
  std::map<const ptx::Function*, Summary> summaries_;
};

}  // namespace anywarp::inspect
