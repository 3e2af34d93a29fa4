#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "runtime/device/cpu/job.h"
#include "runtime/device/cpu/threading.h"

namespace anywarp::runtime::cpu {

// One thread per core. A pool is never destroyed, so that it serves static destructors too.
//
// The program's thread needs a core as well. The worker on that core neither spins nor takes short jobs while
// the program runs there; it steps in when the program waits, or when a job turns out to be long.
class WorkerPool {
 public:
  // Binds the workers to `cpus` when there is one for each.
  WorkerPool(uint32_t workers, std::span<const int> cpus);

  // The last worker to leave the job destroys it, then calls `done`.
  void post(std::unique_ptr<Job> job, std::function<void()> done);

  // Records that the program is running on the calling thread's core.
  void note_program_core();
  // For the program's threads: spins for a short while if that takes a core from no job. Returns ready().
  bool spin_until(const std::function<bool()>& ready);
  // Lets the worker on the program's core join in, until the next note_program_core().
  void lend_program_core();
  // Makes spinning workers give way to a thread of the program that is being woken.
  void note_program_waking();

 private:
  enum State : uint32_t { Busy, Spinning, Sleeping };
  static constexpr int kNoCpu = -1;
  static constexpr int kWaking = -2;

  struct alignas(64) Worker {
    std::atomic<uint32_t> state = Sleeping;
    int cpu = kNoCpu;
  };

  struct PostedJob {
    std::unique_ptr<Job> job;
    std::function<void()> done;
    uint32_t workers = 0;
  };
  using JobList = std::list<PostedJob>;

  [[noreturn]] void serve(Worker& worker, uint32_t index);
  void idle(Worker& worker);
  void run_one_job(Worker& worker, const Seat& seat);
  JobList::iterator neediest_job();
  uint64_t unclaimed_items() const;
  void call_workers(std::unique_lock<BriefMutex>& lock, int free_cpu = kNoCpu);
  bool is_worker_busy_on(int cpu) const;

  std::deque<Worker> workers_;
  alignas(64) std::atomic<int> program_cpu_ = kNoCpu;
  alignas(64) BriefMutex mutex_;
  JobList jobs_;
  std::vector<Worker*> idle_;  // the one that worked most recently is last
  uint32_t called_ = 0;        // workers that are busy, but not in a job yet
};

}  // namespace anywarp::runtime::cpu
