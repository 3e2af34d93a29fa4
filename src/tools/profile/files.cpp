#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tools/page.h"
#include "tools/profile/outputs.h"
#include "tools/source_files.h"

namespace anywarp {

std::string_view profile_page();

namespace profile {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<const char*, trace::kCounters> kCounterNames = {
    "flops",           "double_flops",   "bytes_read", "bytes_written",      "sectors",       "least_sectors",
    "shared_accesses", "bank_conflicts", "branches",   "divergent_branches", "distinct_bytes"};
// The page keeps the longest spans past this many, or it would not open.
constexpr size_t kMostSpansInPage = 200'000;

std::string text_of(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string microseconds(uint64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

void add_counters(Json& object, const Counters& counters, size_t count) {
  for (size_t index = 0; index < count; ++index) object[kCounterNames[index]] = counters[index];
}

Json json_of(const std::string& kernel, const KernelCounts& counts, SourceFiles& sources) {
  Json result = {{"kernel", kernel}, {"launches", counts.launches}};
  add_counters(result, counts.total, trace::kCounters);
  result["lines"] = Json::array();
  for (const auto& [place, counters] : counts.lines) {
    Json line = {{"file", short_path(place.first)},
                 {"line", place.second},
                 {"source", sources.line(place.first, place.second)}};
    add_counters(line, counters, trace::kDistinctBytes);
    result["lines"].push_back(std::move(line));
  }
  return result;
}

Json summary_of(const Recording& recording) {
  Json summary = {{"schema_version", 1},
                  {"anywarp_version", ANYWARP_VERSION},
                  {"command", recording.command},
                  {"ending", recording.ending.empty() ? Json() : Json(recording.ending)},
                  {"nanoseconds", recording.nanoseconds},
                  {"totals", Json::array()},
                  {"counts", Json::array()},
                  {"peaks", nullptr}};
  for (const Total& total : recording.totals()) {
    summary["totals"].push_back({{"category", name_of(total.category)},
                                 {"name", total.name},
                                 {"count", total.count},
                                 {"nanoseconds", total.nanoseconds},
                                 {"least_nanoseconds", total.least},
                                 {"most_nanoseconds", total.most},
                                 {"bytes", total.bytes}});
  }
  SourceFiles sources;
  for (const auto& [kernel, counts] : recording.counts)
    summary["counts"].push_back(json_of(kernel, counts, sources));
  if (const std::optional<Peaks>& peaks = recording.peaks) {
    summary["peaks"] = {{"device", peaks->device},
                        {"float_flops", peaks->float_operations},
                        {"double_flops", peaks->double_operations},
                        {"bytes", peaks->bytes}};
  }
  return summary;
}

std::string arguments_of(const Span& span) {
  std::string text = span.is_unfinished ? R"("unfinished":true,)" : "";
  const auto& shape = span.shape;
  if (span.category == Category::Kernel)
    text += fmt::format(R"("grid":[{},{},{}],"block":[{},{},{}],)", shape[0], shape[1], shape[2], shape[3],
                        shape[4], shape[5]);
  if (span.category == Category::Transfer) text += fmt::format(R"("bytes":{},)", span.bytes);
  if (!text.empty()) text.pop_back();
  return text;
}

uint64_t shortest_for_page(const std::vector<Span>& spans) {
  if (spans.size() <= kMostSpansInPage) return 0;
  std::vector<uint64_t> durations(spans.size());
  std::ranges::transform(spans, durations.begin(), &Span::duration);
  std::ranges::nth_element(durations, durations.begin() + kMostSpansInPage, std::greater());
  return durations[kMostSpansInPage] + 1;
}

}  // namespace

std::string render_json(const Recording& recording) { return text_of(summary_of(recording), 2) + "\n"; }

// There can be millions of spans, so they do not pass through a tree.
std::string render_trace(const Recording& recording) {
  std::vector<std::string> names;
  names.reserve(recording.names.size());
  for (const std::string& name : recording.names) names.push_back(text_of(name));
  std::string text = R"({"traceEvents":[)";
  const auto add = [&](const std::string& event) {
    text.append(text.back() == '[' ? "\n" : ",\n").append(event);
  };
  // Viewers take a thread's number for the same thread in any process, and one that equals a process's for
  // its first.
  constexpr uint32_t kFirstTrack = 1 << 23;
  for (size_t index = 0; index < recording.tracks.size(); ++index) {
    const Track& track = recording.tracks[index];
    add(text_of({{"ph", "M"},
                 {"name", "thread_name"},
                 {"pid", track.process},
                 {"tid", kFirstTrack + index},
                 {"args", {{"name", track.name}}}}));
  }
  for (const Span& span : recording.spans) {
    const std::string extent = span.category == Category::Mark
                                   ? R"("ph":"i","s":"t")"
                                   : R"("ph":"X","dur":)" + microseconds(span.duration);
    add(fmt::format(R"({{"name":{},"cat":"{}","ts":{},{},"pid":{},"tid":{},"args":{{{}}}}})",
                    names[span.name], name_of(span.category), microseconds(span.start), extent,
                    recording.tracks[span.track].process, kFirstTrack + span.track, arguments_of(span)));
  }
  return text + "\n]}\n";
}

std::string render_html(const Recording& recording) {
  Json data = summary_of(recording);
  data["names"] = recording.names;
  data["tracks"] = data["spans"] = Json::array();
  for (const Track& track : recording.tracks)
    data["tracks"].push_back({{"process", track.process}, {"name", track.name}});
  const uint64_t shortest = shortest_for_page(recording.spans);
  data["shortest"] = shortest;
  for (const Span& span : recording.spans) {
    if (span.duration >= shortest)
      data["spans"].push_back(
          {span.track, span.name, name_of(span.category), span.start, span.duration, span.is_unfinished});
  }
  return fill_page(profile_page(), text_of(data));
}

}  // namespace profile
}  // namespace anywarp
