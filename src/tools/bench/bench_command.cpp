#include <fmt/core.h>

#include "tools/bench/measuring.h"
#include "tools/program.h"

namespace anywarp {

int bench_command(const BenchOptions& options) {
  for (const std::string& path : {options.output, options.html}) {
    if (!path.empty()) check_writable(path);
  }
  std::vector<bench::Run> runs;
  for (const std::string& path : options.saved_runs) {
    bench::Run& run = runs.emplace_back(bench::load_run(path));
    if (run.label.empty()) run.label = std::filesystem::path(path).stem();
  }
  if (runs.empty()) {
    std::optional<bench::Run> run = bench::measure(options);
    if (!run) return 0;
    runs.push_back(std::move(*run));
  }
  for (const bench::Run& run : runs)
    fmt::print("{}{}", &run == runs.data() ? "" : "\n",
               options.as_json ? render_json(run) : render_table(run));
  if (!options.output.empty()) write_file(options.output, render_json(runs[0]));
  if (!options.html.empty()) write_file(options.html, render_html(runs));
  return 0;
}

}  // namespace anywarp
