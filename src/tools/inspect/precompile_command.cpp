#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "compiler/ptx/module_interface.h"
#include "runtime/launch_history.h"
#include "support/demangle.h"
#include "tools/commands.h"
#include "tools/inspect/workbench.h"

namespace anywarp {
namespace {

using namespace inspect;
using runtime::Specialisation;

std::set<Specialisation> recorded_variants(const Workbench& bench, const std::string& kernel,
                                           const std::vector<runtime::PastLaunch>& history) {
  std::set<Specialisation> variants;
  for (const auto& [name, variant] : history) {
    if (name != kernel) continue;
    // Only the CPU has code with an open extent, and only GPUs use more than the block.
    if (bench.is_for_cpu()) {
      variants.insert({variant.block});
    } else if (std::ranges::count(variant.block, 0) == 0) {
      variants.insert(variant);
    }
  }
  return variants;
}

Specialisation first_variant(const Workbench& bench, const ptx::KernelSignature& kernel) {
  if (bench.is_for_cpu() && kernel.required_block[0] == 0 && !bench.chosen_block()) return runtime::kAnyBlock;
  return {bench.likely_block(kernel.required_block, kernel.max_threads)};
}

std::vector<Job> jobs_for(const Workbench& bench, size_t module, const runtime::PtxSource& source,
                          bool only_launched) {
  const std::vector<runtime::PastLaunch> history = past_launches(bench.compiler().cache(), source);
  std::vector<Job> jobs;
  if (only_launched && history.empty()) return jobs;
  for (const ptx::KernelSignature& kernel : ptx::read_module_interface(source.text).kernels) {
    std::set<Specialisation> variants = recorded_variants(bench, kernel.name, history);
    if (!only_launched && (variants.empty() || bench.chosen_block()))
      variants.insert(first_variant(bench, kernel));
    for (const Specialisation& variant : variants) jobs.push_back({module, kernel.name, variant});
  }
  return jobs;
}

// A cache drops what it cannot hold, in silence.
void check_kept(const Workbench& bench, const std::vector<Job>& jobs) {
  const auto first = std::ranges::find_if(jobs, [](const Job& job) { return !job.problem; });
  if (first == jobs.end() || bench.is_cached(*first)) return;
  fail(ErrorKind::System,
       "the cache in '{}' did not keep the kernels; it must be writable, and ANYWARP_CACHE_MB large enough "
       "for them",
       runtime::KernelCache::default_folder().string());
}

}  // namespace

int precompile_command(const PrecompileOptions& options) {
  const Workbench bench(options);
  std::vector<std::vector<Job>> by_module(bench.subject().modules.size());
  const auto problems = bench.read_modules([&](size_t module, const runtime::PtxSource& source) {
    by_module[module] = jobs_for(bench, module, source, options.only_launched);
  });
  std::vector<Job> jobs;
  bool is_whole = true;
  for (size_t module = 0; module < problems.size(); ++module) {
    std::ranges::move(by_module[module], std::back_inserter(jobs));
    if (const auto& problem = problems[module]) {
      fmt::print(stderr, "anywarp: module {}: {}\n", module + 1, problem->message);
      is_whole = false;
    }
  }
  bench.keep_sample(jobs);
  bench.compile(jobs);

  size_t compiled = 0, cached = 0, failed = 0;
  for (const Job& job : jobs) {
    if (job.problem)
      fmt::print(stderr, "anywarp: kernel {}: {}\n", demangle(job.kernel), job.problem->message);
    ++(job.problem ? failed : job.was_cached ? cached : compiled);
  }
  check_kept(bench, jobs);
  fmt::print("Kernels for {}: {} compiled, {} already in the cache, {} failed.\n", options.target, compiled,
             cached, failed);
  return is_whole && failed == 0 ? 0 : 1;
}

}  // namespace anywarp
