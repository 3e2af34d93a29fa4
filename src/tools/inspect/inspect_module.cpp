#include "tools/inspect/inspect_module.h"

#include <algorithm>

#include "runtime/device/limits.h"
#include "tools/inspect/device_needs.h"

namespace anywarp::inspect {
namespace {

namespace limits = runtime::limits;

template <typename Report>
void check_limit(Report& report, const char* what, uint64_t amount, uint64_t limit) {
  if (amount <= limit) return;
  report.problems.push_back(
      {Cause::OverLimit, fmt::format("it has {} {}, and the limit is {}", amount, what, limit)});
}

bool is_unsupported(const runtime::CompilerClient& compiler, const std::string& ptx,
                    const std::string& kernel) {
  try {
    compiler.compile(runtime::PtxSource(ptx), {.kernel = kernel, .describe_only = true});
    return false;
  } catch (const Error& error) {
    return problem_from(error).cause == Cause::Unsupported;
  }
}

void check_constant_bytes(const ptx::Module& module, ModuleReport& report) {
  uint64_t bytes = 0;
  for (const ptx::Variable& variable : module.variables) {
    if (variable.space != ptx::Space::Constant || variable.is_extern) continue;
    bytes = (bytes + variable.alignment - 1) / variable.alignment * variable.alignment + variable.size;
  }
  check_limit(report, "bytes of constant memory", bytes, limits::kConstantBytes);
}

KernelReport inspect_kernel(const Workbench& bench, const ptx::Function& function,
                            const NeedsFinder& finder) {
  KernelReport kernel;
  kernel.name = function.name;
  kernel.block = bench.likely_block(function.required_block, function.max_threads);
  NeedsFinder::Findings findings = finder.findings_for(function);
  kernel.missing = std::move(findings.missing);
  if (!findings.first_obstacle.empty())
    kernel.problems.push_back({Cause::Unsupported, findings.first_obstacle});
  const uint32_t bound = function.max_threads != 0 ? function.max_threads : limits::kBlockThreads;
  check_limit(kernel, "threads in a block", uint64_t{kernel.block[0]} * kernel.block[1] * kernel.block[2],
              std::min(bound, limits::kBlockThreads));
  check_limit(kernel, "bytes of parameters", function.parameter_bytes, limits::kParameterBytes);
  return kernel;
}

}  // namespace

void inspect_module(const Workbench& bench, const runtime::PtxSource& source, ModuleReport& report) {
  const ptx::Module module = ptx::parse_module(source.text);
  report.isa_version = module.isa_version;
  report.target_sm = module.target_sm;
  const NeedsFinder finder(module, std::bind_front(is_unsupported, std::cref(bench.compiler())));
  check_constant_bytes(module, report);
  if (!report.problems.empty()) return;
  for (const ptx::Variable& variable : module.variables) {
    if (variable.is_extern) report.undefined_variables.emplace(variable.name);
  }
  for (const ptx::Function& function : module.functions) {
    if (function.is_kernel && function.body)
      report.kernels.push_back(inspect_kernel(bench, function, finder));
  }
}

void add_outcome(const Job& job, ModuleReport& report) {
  KernelReport& kernel = *std::ranges::find(report.kernels, job.kernel, &KernelReport::name);
  kernel.was_compiled = true;
  kernel.metadata = job.metadata;
  kernel.usage = job.usage;
  if (job.problem) kernel.problems.push_back(*job.problem);
  check_limit(kernel, "bytes of static shared memory", kernel.metadata.dynamic_shared_offset,
              limits::kSharedBytes);
  check_limit(kernel, "bytes of local memory", kernel.metadata.local_bytes, limits::kLocalBytes);
  for (const std::string& name : kernel.metadata.variables) {
    if (!report.undefined_variables.contains(name)) continue;
    kernel.problems.push_back(
        {Cause::Invalid, fmt::format("it uses the variable {}, which its module does not define", name)});
  }
}

}  // namespace anywarp::inspect
