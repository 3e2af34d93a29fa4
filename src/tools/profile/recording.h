#pragma once

#include <map>
#include <optional>
#include <vector>

#include "support/trace.h"

namespace anywarp::profile {

using Counters = std::array<uint64_t, trace::kCounters>;

enum class Category { Kernel, Transfer, Library, Call, Compile, Range, Mark };

const char* name_of(Category category);

// A row of the timeline, on which spans nest or follow each other.
struct Track {
  uint32_t process;
  std::string name;
};

// In nanoseconds from the first event.
struct Span {
  Category category;
  uint32_t track;
  uint32_t name;
  uint64_t start;
  uint64_t duration;
  bool is_unfinished = false;  // the program ended first
  uint64_t bytes = 0;
  std::array<uint32_t, 6> shape = {};  // a kernel's grid and block
};

// The spans of one category and name.
struct Total {
  Category category;
  std::string name;
  uint64_t count = 0;
  uint64_t nanoseconds = 0;
  uint64_t least = UINT64_MAX;
  uint64_t most = 0;
  uint64_t bytes = 0;
};

struct KernelCounts {
  uint64_t launches = 0;
  Counters total = {};
  std::map<std::pair<std::string, uint32_t>, Counters> lines;
};

// What one device can do, as measured.
struct Peaks {
  std::string device;
  double float_operations = 0;  // each per second
  double double_operations = 0;
  double bytes = 0;
};

// What the runs of `anywarp profile` have shown.
class Recording {
 public:
  void take(const std::string& record);
  // After the timed run, which ended at that time.
  void finish(uint64_t end);
  // The longest first. Unfinished spans and marks are left out.
  std::vector<Total> totals() const;

  std::vector<Track> tracks;
  std::vector<std::string> names;  // demangled
  std::vector<Span> spans;         // by track and start, and the outer first
  std::map<std::string, KernelCounts> counts;
  std::optional<Peaks> peaks;
  std::string command;
  std::string ending;  // empty if it went well
  uint64_t nanoseconds = 0;

 private:
  using Key = std::tuple<uint32_t, uint64_t, uint64_t>;

  uint32_t name_for(const std::string& text, bool is_symbol);
  uint32_t track_for(uint32_t process, const std::string& name);
  void take_device_event(const trace::Event& event);
  void take_annotation(const trace::Event& event);
  void take_counts(const trace::Event& event);
  void close(size_t span, uint64_t end);
  void separate_overlaps();

  std::map<std::pair<std::string, bool>, uint32_t> name_numbers_;
  std::map<std::pair<uint32_t, std::string>, uint32_t> track_numbers_;
  // These hold the indices of spans that have not ended.
  std::map<Key, size_t> queued_;
  std::map<Key, size_t> started_;
  std::map<Key, std::vector<size_t>> pushed_;
  // For a device with its own clock: the least offset that starts no span before it was queued, and the
  // spans.
  std::map<Key, std::pair<int64_t, std::vector<size_t>>> clocks_;
};

}  // namespace anywarp::profile
