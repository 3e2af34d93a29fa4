#include <fmt/core.h>

#include "tools/commands.h"
#include "tools/inspect/host_needs.h"
#include "tools/inspect/inspect_module.h"

namespace anywarp {
namespace {

using namespace inspect;

// Up to so many kernels are compiled without being asked for.
constexpr size_t kFewKernels = 32;

std::vector<Job> jobs_for(const Report& report) {
  std::vector<Job> jobs;
  for (size_t module = 0; module < report.modules.size(); ++module) {
    for (const KernelReport& kernel : report.modules[module].kernels) {
      if (kernel.problems.empty()) jobs.push_back({module, kernel.name, {kernel.block}});
    }
  }
  return jobs;
}

}  // namespace

int inspect_command(const InspectOptions& options) {
  const Workbench bench(options, options.lists_assembly);
  const Subject& subject = bench.subject();
  Report report;
  report.file = options.file;
  report.target = options.target;
  report.kind = subject.kind;
  report.libraries = subject.libraries;
  check_host_needs(subject.host_code, report);

  report.modules.resize(subject.modules.size());
  const auto problems = bench.read_modules([&](size_t module, const runtime::PtxSource& source) {
    inspect_module(bench, source, report.modules[module]);
  });
  for (size_t module = 0; module < problems.size(); ++module) {
    report.modules[module].file = subject.modules[module].file;
    if (const auto& problem = problems[module]) report.modules[module].problems.push_back(*problem);
  }

  std::vector<Job> jobs = jobs_for(report);
  if (!options.compiles_all && !options.sample && options.kernel.empty() && jobs.size() > kFewKernels)
    jobs.clear();
  bench.keep_sample(jobs);
  bench.compile(jobs);
  for (const Job& job : jobs) add_outcome(job, report.modules[job.module]);
  fmt::print("{}", options.as_json ? to_json(report) : to_text(report));
  return 0;
}

}  // namespace anywarp
