#include "tools/profile/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "support/demangle.h"

namespace anywarp::profile {

using trace::Kind;

const char* name_of(Category category) {
  constexpr const char* kNames[] = {"kernel", "transfer", "library", "call", "compile", "range", "mark"};
  return kNames[static_cast<size_t>(category)];
}

uint32_t Recording::name_for(const std::string& text, bool is_symbol) {
  const auto [entry, is_new] = name_numbers_.try_emplace({text, is_symbol}, names.size());
  if (is_new) names.push_back(is_symbol ? demangle(text) : text);
  return entry->second;
}

uint32_t Recording::track_for(uint32_t process, const std::string& name) {
  const auto [entry, is_new] = track_numbers_.try_emplace({process, name}, tracks.size());
  if (is_new) tracks.push_back({process, name});
  return entry->second;
}

void Recording::take(const std::string& record) {
  const trace::Event event = trace::decode(record);
  if (event.kind == Kind::Counts) return take_counts(event);
  if (event.kind >= Kind::Kernel) return take_device_event(event);
  if (event.kind >= Kind::Push) return take_annotation(event);
  const bool is_compile = event.kind == Kind::Compile;
  spans.push_back({is_compile ? Category::Compile : Category::Call,
                   track_for(event.process, fmt::format("thread {}", event.track)),
                   name_for(event.text, is_compile), event.start, event.end - event.start});
}

void Recording::close(size_t span, uint64_t end) {
  spans[span].duration = std::max(end, spans[span].start) - spans[span].start;
  spans[span].is_unfinished = false;
}

void Recording::take_device_event(const trace::Event& event) {
  const Key key = {event.process, event.id, 0};
  if (event.end == 0) {
    const bool is_kernel = event.kind == Kind::Kernel;
    const std::string stream = event.track == 0 ? "default stream" : fmt::format("stream {}", event.track);
    Span span = {is_kernel                      ? Category::Kernel
                 : event.kind == Kind::Transfer ? Category::Transfer
                                                : Category::Library,
                 track_for(event.process, fmt::format("device {}, {}", event.device, stream)),
                 name_for(event.text, is_kernel),
                 event.queued,
                 0,
                 true};
    if (is_kernel) std::copy_n(event.values.begin(), span.shape.size(), span.shape.begin());
    if (!is_kernel) span.bytes = event.values[0];
    queued_[key] = spans.size();
    spans.push_back(span);
    return;
  }
  const auto queued = queued_.extract(key);
  if (!queued) return;
  spans[queued.mapped()].start = event.start;
  close(queued.mapped(), event.end);
  if (event.has_own_clock == 0) return;
  auto& [offset, members] =
      clocks_.try_emplace({event.process, event.device, 0}, INT64_MIN, std::vector<size_t>()).first->second;
  offset = std::max(offset, static_cast<int64_t>(event.queued - event.start));
  members.push_back(queued.mapped());
}

void Recording::take_annotation(const trace::Event& event) {
  const Key range = {event.process, event.id, 0};
  const Key stack = {event.process, event.track, event.id};
  if (event.kind == Kind::End) {
    if (const auto started = started_.extract(range)) close(started.mapped(), event.end);
  } else if (event.kind == Kind::Pop) {
    if (pushed_[stack].empty()) return;
    close(pushed_[stack].back(), event.end);
    pushed_[stack].pop_back();
  } else {
    if (event.kind == Kind::Start) started_[range] = spans.size();
    if (event.kind == Kind::Push) pushed_[stack].push_back(spans.size());
    const std::string track =
        event.kind == Kind::Start ? "NVTX ranges" : fmt::format("thread {}, NVTX", event.track);
    const bool is_mark = event.kind == Kind::Mark;
    spans.push_back({is_mark ? Category::Mark : Category::Range, track_for(event.process, track),
                     name_for(event.text, false), event.end, 0, !is_mark});
  }
}

void Recording::take_counts(const trace::Event& event) {
  const size_t end_of_name = event.text.find('\0');
  KernelCounts& kernel = counts[demangle(event.text.substr(0, end_of_name))];
  const auto add_to = [&](Counters& sums) {
    std::ranges::transform(sums, event.values, sums.begin(), std::plus());
  };
  add_to(kernel.total);
  if (end_of_name + 1 == event.text.size() && event.id == 0) {
    ++kernel.launches;
  } else {
    add_to(kernel.lines[{event.text.substr(end_of_name + 1), event.id}]);
  }
}

void Recording::finish(uint64_t end) {
  for (const auto& [device, clock] : clocks_) {
    for (const size_t span : clock.second) spans[span].start += clock.first;
  }
  // A command that never ended was running once the one before it had; the rest were only queued.
  std::vector<uint64_t> busy_until(tracks.size());
  uint64_t origin = end;
  for (Span& span : spans) {
    origin = std::min(origin, span.start);
    const bool is_command = span.category <= Category::Library;
    if (span.is_unfinished && is_command) span.start = std::max(span.start, busy_until[span.track]);
    if (span.is_unfinished) span.duration = std::max(end, span.start) - span.start;
    busy_until[span.track] = span.start + span.duration;
  }
  for (Span& span : spans) {
    span.start -= origin;
    nanoseconds = std::max(nanoseconds, span.start + span.duration);
  }
  separate_overlaps();
}

// Ranges that end in any order, or are in different domains, need not nest.
void Recording::separate_overlaps() {
  const auto order = [](const Span& span) { return std::tuple(span.track, span.start, ~span.duration); };
  std::ranges::sort(spans, {}, order);
  std::map<uint32_t, std::vector<uint64_t>> open_ends;
  for (Span& span : spans) {
    const Track first = tracks[span.track];
    for (int row = 2; span.category == Category::Range; ++row) {
      std::vector<uint64_t>& ends = open_ends[span.track];
      while (!ends.empty() && ends.back() <= span.start) ends.pop_back();
      if (ends.empty() || ends.back() >= span.start + span.duration) {
        ends.push_back(span.start + span.duration);
        break;
      }
      span.track = track_for(first.process, fmt::format("{} ({})", first.name, row));
    }
  }
  std::ranges::sort(spans, {}, order);
}

std::vector<Total> Recording::totals() const {
  std::map<std::pair<Category, uint32_t>, Total> by_name;
  for (const Span& span : spans) {
    if (span.is_unfinished || span.category == Category::Mark) continue;
    Total& total = by_name[{span.category, span.name}];
    if (total.count++ == 0) std::tie(total.category, total.name) = std::tie(span.category, names[span.name]);
    total.nanoseconds += span.duration;
    total.least = std::min(total.least, span.duration);
    total.most = std::max(total.most, span.duration);
    total.bytes += span.bytes;
  }
  std::vector<Total> list;
  list.reserve(by_name.size());
  for (auto& [key, total] : by_name) list.push_back(std::move(total));
  std::ranges::sort(list, std::greater(), &Total::nanoseconds);
  return list;
}

}  // namespace anywarp::profile
