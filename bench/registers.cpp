// anywarp-registers TARGET [NAME_PART...]: compiles the benchmark's kernels for an AMD chip or for RADV, with
// the block shapes that they run with, and prints what each takes. It fails if one does not compile, or
// spills.
#include <algorithm>
#include <cstdio>
#include <set>

#include "paths.h"
#include "runtime/compiler_client.h"
#include "runtime/specialisation.h"
#include "support/files.h"
#include "tools/inspect/destination.h"
#include "workload.h"

namespace anywarp::bench {
namespace {

constexpr auto kRow = "{:<24} {:>6} {:>6} {:>14} {:>14} {:>8} {:>6} {:>6}\n";

// Returns whether it spills.
bool print_usage(const std::string& kernel, const inspect::Usage& usage) {
  const amd::Resources& used = usage.resources;
  fmt::print(kRow, kernel, used.vector_registers, used.scalar_registers, used.spilled_vector_registers,
             used.spilled_scalar_registers, used.private_bytes, used.lds_bytes, usage.waves);
  return used.spilled_vector_registers + used.spilled_scalar_registers + used.private_bytes != 0;
}

int report(const std::string& target, const std::vector<std::string_view>& filters) {
  const auto destination = inspect::Destination::open(target);
  runtime::KernelCache no_cache("", 0);
  const runtime::CompilerClient compiler(install_prefix() / "libexec/anywarp-compiler", no_cache, "");
  fmt::print(kRow, target, "VGPRs", "SGPRs", "spilled VGPRs", "spilled SGPRs", "private", "LDS", "waves");
  int failures = 0;
  std::set<std::pair<std::string, runtime::Extent>> seen;
  for (const Case& benchmark : all_cases()) {
    const auto matches = [&](std::string_view filter) {
      return benchmark.name.find(filter) != std::string_view::npos;
    };
    if (!filters.empty() && std::ranges::none_of(filters, matches)) continue;
    const runtime::PtxSource source(read_file(ptx_path(benchmark.source)));
    for (const Launch& launch : benchmark.workload().launches) {
      if (!seen.emplace(launch.kernel, launch.block).second) continue;
      try {
        const runtime::KernelImage image = compiler.compile(
            source, runtime::options_for(launch.kernel, {launch.block}, destination->target()));
        const std::optional<inspect::Usage> usage = destination->measure(image.compiled, launch.kernel);
        if (!usage) fail(ErrorKind::InvalidInput, "the target has no figures");
        if (print_usage(launch.kernel, *usage)) fail(ErrorKind::Unsupported, "it spills");
      } catch (const std::exception& error) {
        fmt::print("FAILED: {}: {}\n", launch.kernel, error.what());
        ++failures;
      }
    }
  }
  fmt::print("{} of {} failed or spilled\n\n", failures, seen.size());
  return failures == 0 && !seen.empty() ? 0 : 1;
}

}  // namespace
}  // namespace anywarp::bench

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: anywarp-registers TARGET [NAME_PART...]");
  return anywarp::bench::report(argv[1], {argv + 2, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "anywarp-registers: %s\n", error.what());
  return 2;
}
