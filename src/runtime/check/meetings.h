#pragma once

#include "runtime/check/worker_findings.h"

namespace anywarp::check {

// Checks that the threads of a block meet as they should, at barriers and in warp operations.
class Meetings {
 public:
  // `words` are those of the probes.
  Meetings(WorkerFindings& findings, uint64_t* words);

  void begin_block();
  // The probes of these kinds.
  void reach_barrier(uint32_t thread, uint32_t site) { threads_[thread].site = site; }
  void reach_collective(uint32_t thread, uint32_t site, uint32_t members, uint32_t source, uint64_t tag);
  void rejoin(uint32_t thread, uint32_t site);

  void exit(uint32_t thread) { threads_[thread].site = probes::kNoSite; }
  void release_barrier();
  void release_named_barrier(uint32_t warps);
  void release_lanes(uint32_t warp, uint32_t lanes);
  void report_deadlock(const std::string& description);

 private:
  struct Thread {
    uint32_t site = probes::kNoSite;  // where it waits, once every thread does
    uint32_t members = 0;
    uint32_t source = probes::kNoLane;
    uint64_t tag = 0;
  };

  const probes::Site& site_of(uint32_t thread) const { return sites_[threads_[thread].site]; }
  // The lanes of the warp that have gone round the site.
  uint32_t bypassers(const probes::Site& site, uint32_t warp) const;
  void report_absence(Kind kind, uint32_t thread, uint32_t absent, const probes::Site& elsewhere,
                      const char* doing);

  WorkerFindings& findings_;
  const std::vector<probes::Site>& sites_;
  uint64_t* words_;
  std::vector<Thread> threads_;
  std::vector<std::pair<uint32_t, std::array<uint32_t, 32>>> rejoined_;  // a site, and the lanes of each warp
};

}  // namespace anywarp::check
