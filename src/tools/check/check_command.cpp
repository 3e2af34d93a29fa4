#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "support/demangle.h"
#include "support/error.h"
#include "tools/check/host_lines.h"
#include "tools/check/suppressions.h"
#include "tools/commands.h"
#include "tools/program.h"
#include "tools/source_files.h"

namespace anywarp {
namespace {

using namespace check;

constexpr const char* kPtxFile = "module.ptx";

std::string counted(uint64_t count, const char* noun, const char* plural = "s") {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

// Prints each finding as it comes, and counts its repeats.
class Collector {
 public:
  explicit Collector(const Suppressions& suppressions) : suppressions_(suppressions) {}

  void take(const std::string& record) {
    if (record.empty()) {
      ++launches_;
      return;
    }
    const Finding finding = decode(record);
    if (!finding.notes.empty()) by_key_[finding.key] = index_of(resolve(finding));
    reports.at(by_key_.at(finding.key)).count += finding.count;
  }

  size_t unsuppressed() const { return std::ranges::count(reports, false, &Report::is_suppressed); }

  std::string summary() const {
    std::string text = fmt::format("anywarp check: {} in {}",
                                   unsuppressed() == 0 ? "no findings" : counted(unsuppressed(), "finding"),
                                   counted(launches_, "checked launch", "es"));
    if (unsuppressed() != reports.size())
      text += fmt::format(", and {} suppressed", reports.size() - unsuppressed());
    text += "\n";
    for (const Report& report : reports) {
      const Remark& first = report.remarks[0];
      if (report.is_suppressed) continue;
      text += printable(fmt::format("  {} at {}:{}, {}", info(report.kind).name, short_path(first.file),
                                    first.line, counted(report.count, "time"))) +
              "\n";
    }
    const auto lacks_lines = [](const Report& report) {
      return !report.is_suppressed && report.remarks[0].file == kPtxFile;
    };
    if (std::ranges::any_of(reports, lacks_lines))
      text +=
          "anywarp check: some kernels have no line information, so their lines are those of the PTX; build "
          "with -lineinfo\n";
    return text;
  }

  std::vector<Report> reports;

 private:
  Report resolve(const Finding& finding) {
    Report report = {finding.kind, demangle(finding.kernel), {}};
    for (const Note& note : finding.notes) {
      std::vector<Remark> calls = host_lines_.find(note.stack);
      if (calls.empty()) calls = {{"", note.file, note.line}};
      for (Remark& call : calls) {
        call.text = &call == calls.data() ? note.text : "called from here";
        call.source = sources_.line(call.file, call.line);
        report.remarks.push_back(std::move(call));
      }
    }
    return report;
  }

  // Findings are one if they have the same kind and kernel, and the same line or, for a race, pair of lines.
  size_t index_of(Report report) {
    const bool is_pair = report.kind == Kind::SharedRace || report.kind == Kind::GlobalRace;
    const size_t compared = report.kind == Kind::StreamRace || report.kind == Kind::Leak
                                ? report.remarks.size()
                            : is_pair ? 2
                                      : 1;
    std::set<std::string> places;
    for (const Remark& remark : std::span(report.remarks).first(compared))
      places.insert(fmt::format("{}:{} {}", remark.file, remark.line, remark.function));
    const auto [entry, is_new] = by_place_.try_emplace({report.kind, report.kernel, places}, reports.size());
    if (!is_new) return entry->second;
    report.is_suppressed = suppressions_.cover(report);
    if (!report.is_suppressed) fmt::print(stderr, "{}\n", render_text(report));
    reports.push_back(std::move(report));
    return entry->second;
  }

  const Suppressions& suppressions_;
  HostLines host_lines_;
  SourceFiles sources_;
  std::map<std::string, size_t> by_key_;
  std::map<std::tuple<Kind, std::string, std::set<std::string>>, size_t> by_place_;
  uint64_t launches_ = 0;
};

}  // namespace

int check_command(const CheckOptions& options) {
  Suppressions suppressions;
  for (const std::string& path : options.suppressions) suppressions.read(path);
  if (!options.sarif.empty()) check_writable(options.sarif);
  prepare_cpu_environment(options.device, "check");

  ToolSettings settings = {
      .tool = Tool::Check,
      .checks = options.finds_leaks ? kLeakChecks : 0U,
      .kernel = options.kernel,
      .seed = options.seed,
      .patience_milliseconds = static_cast<uint64_t>(std::ceil(options.patience_seconds * 1000))};
  for (const uint32_t checks : options.checks) settings.checks |= checks;
  Collector collector(suppressions);
  const Ending status =
      run_with_journal(options.program, settings, std::bind_front(&Collector::take, &collector));

  fmt::print(stderr, "{}", collector.summary());
  if (status.exit_code != 0) fmt::print(stderr, "anywarp check: the program {}\n", describe_ending(status));
  if (!options.sarif.empty()) write_file(options.sarif, render_sarif(collector.reports));
  return collector.unsuppressed() != 0 ? 1 : status.exit_code;
}

}  // namespace anywarp
