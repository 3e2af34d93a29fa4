#pragma once

#include <atomic>
#include <deque>

#include "runtime/check/host_stack.h"
#include "runtime/check/release_log.h"
#include "runtime/check/shadow.h"
#include "runtime/device/device.h"

namespace anywarp::check {

// For each queue, the last of its tickets that is known to be over.
class Clock {
 public:
  uint64_t at(size_t queue) const { return queue < tickets_.size() ? tickets_[queue] : 0; }
  void raise(size_t queue, uint64_t ticket);
  // Returns whether that has changed it.
  bool join(const Clock& other);

 private:
  std::vector<uint64_t> tickets_;
};

// A compiled kernel's probes. Its accesses are grouped into places, which are alike to a finding.
struct KernelFacts {
  KernelFacts(std::string symbol, const KernelMetadata& metadata);

  const probes::Site& site_at(uint32_t place) const { return table.sites[sites[place]]; }
  Note note(const probes::Site& site, std::string text) const {
    return {std::move(text), table.files[site.file], site.line};
  }

  const std::string symbol;
  const probes::Table table;
  const uint32_t dynamic_shared_offset;
  std::vector<uint32_t> places;  // by site
  std::vector<uint32_t> sites;   // by place
  // By place: a thread that has read there has gone on to update the same address atomically.
  mutable std::deque<std::atomic<bool>> peeks;
};

// A launch, a copy or a fill.
struct Operation {
  // For a launch. It divides the bits of a record between the block, the thread and the time.
  void set_launch(std::shared_ptr<const KernelFacts> facts, const runtime::Launch& launch);

  uint32_t time_of(Record record) const { return record & last_time(); }
  uint32_t last_time() const { return (1U << thread_shift) - 1; }
  uint32_t thread_of(Record record) const {
    return (record & ((Record{1} << block_shift) - 1)) >> thread_shift;
  }
  uint64_t block_of(Record record) const { return (record & (kByMany - 1)) >> block_shift; }
  // Its record, at time 0, without a place or bytes.
  Record identify(uint64_t block_index, uint32_t thread) const;

  bool comes_after(const Operation& other) const { return before.at(other.queue) >= other.ticket; }
  bool is_strong(Record record) const { return kernel && kernel->site_at(place_of(record)).is_strong; }
  // As in "thread (1,0,0) of block (0,0,0)", or "a copy".
  std::string who(Record record) const;
  Note note(Record record, std::string text) const;
  // Equal for accesses that are alike to a finding.
  std::string key(Record record) const;

  uint32_t number = 0;
  size_t queue = 0;
  uint64_t ticket = 0;
  Clock before;
  HostStack submitted;
  const char* what = "";
  std::shared_ptr<const KernelFacts> kernel;
  runtime::Extent grid = {};
  runtime::Extent block = {};
  unsigned thread_shift = 0;
  unsigned block_shift = 0;
  std::unique_ptr<ReleaseLog> releases;  // while a launch runs
  std::atomic<bool> has_findings = false;
  std::atomic<bool> is_running = true;
  Clock learnt;  // from the flags of other streams' kernels; the checker's lock guards it
};

std::string show_coordinates(uint64_t index, const runtime::Extent& extent);

}  // namespace anywarp::check
