#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "tools/profile/outputs.h"
#include "tools/program.h"
#include "tools/source_files.h"

namespace anywarp::profile {
namespace {

using namespace trace;

constexpr size_t kMostRows = 15;
constexpr size_t kMostLines = 8;
constexpr size_t kMostNameBytes = 100;

std::string scaled(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return fmt::format("{:.{}f}{}", value,
                     unit == units.begin() || value >= 99.95 ? 0
                     : value >= 9.995                        ? 1
                                                             : 2,
                     *unit);
}

std::string time_of(double nanoseconds) { return scaled(nanoseconds, {" ns", " us", " ms", " s"}); }
std::string bytes_of(double bytes) { return scaled(bytes, {" B", " kB", " MB", " GB", " TB"}); }
std::string count_of(double count) { return scaled(count, {"", " k", " M", " G", " T"}); }
std::string percent(double part, double whole) {
  return whole != 0 ? fmt::format("{:.0f}%", 100 * part / whole) : "-";
}

std::string shortened(std::string text) {
  if (text.size() <= kMostNameBytes) return printable(text);
  size_t end = kMostNameBytes;
  while ((text[end] & 0xc0) == 0x80) --end;  // not within a character
  return printable(text.substr(0, end)) + "...";
}

std::string table(const std::vector<Total>& totals, const char* title,
                  std::initializer_list<Category> categories) {
  auto rows = totals | std::views::filter([&](const Total& total) {
                return std::ranges::count(categories, total.category) != 0;
              });
  uint64_t whole = 0;
  for (const Total& total : rows) whole += total.nanoseconds;
  if (rows.empty()) return "";
  constexpr const char* kRow = "{:>9} {:>6} {:>8} {:>9} {:>9} {:>9}  {}\n";
  std::string text = fmt::format("\n{}: {}\n", title, time_of(whole)) +
                     fmt::format(kRow, "time", "share", "count", "mean", "least", "most", "name");
  for (const Total& row : rows | std::views::take(kMostRows)) {
    const auto nanoseconds = static_cast<double>(row.nanoseconds);
    const std::string rate =
        row.bytes == 0 || nanoseconds == 0
            ? ""
            : fmt::format(", {} at {}/s", bytes_of(row.bytes), bytes_of(row.bytes / nanoseconds * 1e9));
    text += fmt::format(kRow, time_of(nanoseconds), percent(nanoseconds, whole), row.count,
                        time_of(nanoseconds / row.count), time_of(row.least), time_of(row.most),
                        shortened(row.name) + rate);
  }
  const size_t count = std::ranges::distance(rows);
  return count > kMostRows
             ? text + fmt::format("  and {} more, which --json and --html list\n", count - kMostRows)
             : text;
}

constexpr const char* kCountsRow = "{:>9} {:>9} {:>9} {:>10} {:>10} {:>10}  {}\n";

std::string counts_row(const Counters& counts, const std::string& label) {
  return fmt::format(kCountsRow, count_of(counts[kOperations]), bytes_of(counts[kBytesRead]),
                     bytes_of(counts[kBytesWritten]), percent(counts[kLeastSectors], counts[kSectors]),
                     counts[kSharedAccesses] != 0 ? count_of(counts[kBankConflicts]) : "-",
                     percent(counts[kDivergentBranches], counts[kBranches]), label);
}

// In warp instructions, roughly.
uint64_t weight_of(const Counters& counts) {
  return counts[kOperations] / 32 + counts[kSectors] + counts[kSharedAccesses] + counts[kBankConflicts] +
         counts[kDivergentBranches];
}

std::string counts_table(const std::string& kernel, const KernelCounts& counts, SourceFiles& sources) {
  std::string text = fmt::format("\nCounts of {}, over {} launch{}\n", shortened(kernel), counts.launches,
                                 counts.launches == 1 ? "" : "es");
  text += fmt::format(kCountsRow, "FLOPs", "read", "written", "coalesced", "conflicts", "divergent", "line") +
          counts_row(counts.total, "all");
  std::vector<std::pair<std::pair<std::string, uint32_t>, Counters>> lines(counts.lines.begin(),
                                                                           counts.lines.end());
  std::ranges::sort(lines, std::greater(), [](const auto& line) { return weight_of(line.second); });
  lines.resize(std::min(lines.size(), kMostLines));
  std::ranges::sort(lines);
  for (const auto& [place, line] : lines)
    text += counts_row(line, shortened(fmt::format("{}:{}  {}", short_path(place.first), place.second,
                                                   sources.line(place.first, place.second))));
  return text;
}

}  // namespace

std::string render_tables(const Recording& recording) {
  const std::vector<Total> totals = recording.totals();
  std::string text = recording.spans.empty()
                         ? "anywarp profile: the program made no CUDA call\n"
                         : fmt::format("anywarp profile: {} from the first CUDA call to the last\n",
                                       time_of(recording.nanoseconds));
  text += table(totals, "Kernels", {Category::Kernel, Category::Library}) +
          table(totals, "Copies and fills", {Category::Transfer}) +
          table(totals, "API calls, with their waits and compiles", {Category::Call}) +
          table(totals, "Compiles", {Category::Compile}) + table(totals, "NVTX ranges", {Category::Range});
  SourceFiles sources;
  for (const Total& total : totals | std::views::filter([](const Total& one) {
                              return one.category == Category::Kernel;
                            }) | std::views::take(kMostRows)) {
    if (const auto counts = recording.counts.find(total.name); counts != recording.counts.end())
      text += counts_table(total.name, counts->second, sources);
  }
  for (const Span& span : recording.spans) {
    if (span.is_unfinished && span.category == Category::Kernel && span.duration != 0)
      text += fmt::format("\nThe program ended before {} did.\n", shortened(recording.names[span.name]));
  }
  return text;
}

}  // namespace anywarp::profile
