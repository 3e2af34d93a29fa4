#include "runtime/device/cpu/worker_pool.h"

#include <sched.h>

#include <array>

#include "support/error.h"

namespace anywarp::runtime::cpu {
namespace {

// Vector code keeps the local memory of all its lanes on the stack. Untouched pages cost nothing.
constexpr size_t kStackBytes = 64 << 20;
constexpr uint64_t kSpinNanoseconds = 300'000;
// About what it costs to hand a core from the program to a worker and back.
constexpr uint64_t kHandoverNanoseconds = 8'000;

thread_local const void* this_worker = nullptr;

void settle_on(int cpu) {
  // A batch thread that wakes lets the program finish queueing its work, instead of preempting it.
  const sched_param priority = {};
  if (sched_getscheduler(0) == SCHED_OTHER) sched_setscheduler(0, SCHED_BATCH, &priority);
  if (cpu < 0 || cpu >= CPU_SETSIZE) return;
  cpu_set_t mask;
  CPU_ZERO(&mask);
  CPU_SET(cpu, &mask);
  sched_setaffinity(0, sizeof mask, &mask);
}

// Returns whether ready() came true within a microsecond or two.
template <typename Ready>
bool spin_briefly(const Ready& ready) {
  for (int i = 0; i < 64; ++i) {
    if (ready()) return true;
    relax();
  }
  return false;
}

}  // namespace

void Job::hurry(const Seat& seat) {
  if (!hurried_.load(std::memory_order_relaxed) && !hurried_.exchange(true)) seat.pool.lend_program_core();
}

WorkerPool::WorkerPool(uint32_t workers, std::span<const int> cpus) : workers_(workers) {
  for (uint32_t index = 0; index < workers; ++index) {
    Worker& worker = workers_[index];
    if (cpus.size() == workers) worker.cpu = cpus[index];
    try {
      start_thread({"anywarp-worker", kStackBytes}, [this, &worker, index] { serve(worker, index); });
    } catch (const Error&) {
      if (index == 0) throw;
      // Under a limit on threads or address space, those that did start do all the work.
      while (workers_.size() > index) workers_.pop_back();
      break;
    }
  }
  // Programs on different cores start with different workers, so that their small jobs do not meet.
  const size_t first = std::max(sched_getcpu(), 0);
  for (size_t step = 0; step < workers_.size(); ++step)
    idle_.push_back(&workers_[(first + step) % workers_.size()]);
}

void WorkerPool::post(std::unique_ptr<Job> job, std::function<void()> done) {
  JobList posted;
  posted.push_back({std::move(job), std::move(done)});
  std::unique_lock lock(mutex_);
  jobs_.splice(jobs_.end(), posted);
  call_workers(lock);
}

void WorkerPool::note_program_core() {
  const int cpu = sched_getcpu();
  if (program_cpu_.load(std::memory_order_relaxed) != cpu) program_cpu_.store(cpu, std::memory_order_relaxed);
}

void WorkerPool::lend_program_core() {
  std::unique_lock lock(mutex_);
  program_cpu_.store(kNoCpu, std::memory_order_relaxed);
  call_workers(lock, sched_getcpu());
}

void WorkerPool::note_program_waking() { program_cpu_.store(kWaking, std::memory_order_relaxed); }

bool WorkerPool::spin_until(const std::function<bool()>& ready) {
  const uint64_t start = now_nanoseconds();
  for (uint64_t waited = 0; waited < kSpinNanoseconds; waited = now_nanoseconds() - start) {
    if (is_worker_busy_on(sched_getcpu())) break;
    if (spin_briefly(ready)) return true;
    if (waited < kHandoverNanoseconds) continue;
    const std::lock_guard lock(mutex_);
    if (unclaimed_items() > 0) break;
  }
  return ready();
}

bool WorkerPool::is_worker_busy_on(int cpu) const {
  return std::ranges::any_of(workers_,
                             [&](const Worker& worker) { return worker.cpu == cpu && worker.state == Busy; });
}

void WorkerPool::serve(Worker& worker, uint32_t index) {
  this_worker = &worker;
  settle_on(worker.cpu);
  for (;;) {
    idle(worker);
    run_one_job(worker, {*this, index, static_cast<uint32_t>(workers_.size())});
  }
}

void WorkerPool::idle(Worker& worker) {
  const auto is_called = [&] { return worker.state.load(std::memory_order_acquire) == Busy; };
  const uint64_t start = now_nanoseconds();
  while (worker.state == Spinning && program_cpu_.load(std::memory_order_relaxed) != sched_getcpu() &&
         now_nanoseconds() - start < kSpinNanoseconds) {
    if (spin_briefly(is_called)) return;
    // Only then: on a busy machine, a yield costs a whole time slice.
    if (program_cpu_.load(std::memory_order_relaxed) == kWaking) sched_yield();
  }
  uint32_t expected = Spinning;
  worker.state.compare_exchange_strong(expected, Sleeping);
  while (!is_called()) sleep_on(worker.state, Sleeping);
}

void WorkerPool::run_one_job(Worker& worker, const Seat& seat) {
  std::unique_lock lock(mutex_);
  --called_;
  const auto posted = neediest_job();
  JobList finished;
  if (posted != jobs_.end()) {
    ++posted->workers;
    call_workers(lock);
    posted->job->work(seat);
    lock.lock();
    if (--posted->workers == 0) finished.splice(finished.end(), jobs_, posted);
  }
  // Idle from here on, so that this worker takes the job that `done` posts.
  worker.state = Spinning;
  idle_.push_back(&worker);
  call_workers(lock);
  if (finished.empty()) return;
  finished.front().job.reset();
  finished.front().done();
}

// Kernels of different streams may wait for each other, so each job gets a worker before any gets two.
WorkerPool::JobList::iterator WorkerPool::neediest_job() {
  const auto rank = [](JobList::iterator posted) {
    return std::pair(posted->workers, posted->job->priority);
  };
  auto best = jobs_.end();
  for (auto posted = jobs_.begin(); posted != jobs_.end(); ++posted) {
    if (posted->job->unclaimed() > 0 && (best == jobs_.end() || rank(posted) < rank(best))) best = posted;
  }
  return best;
}

uint64_t WorkerPool::unclaimed_items() const {
  uint64_t items = 0;
  for (const PostedJob& posted : jobs_) items += std::min<uint64_t>(posted.job->unclaimed(), workers_.size());
  return items;
}

// Releases the lock. Wakes at most two sleepers, who wake more in turn, so that no thread pays for them all.
void WorkerPool::call_workers(std::unique_lock<BriefMutex>& lock, int free_cpu) {
  const uint64_t unclaimed = unclaimed_items();
  std::array<Worker*, 2> sleepers = {};
  size_t sleeper_count = 0;
  const auto call_if = [&](auto suits) {
    for (size_t index = idle_.size(); index-- > 0 && sleeper_count < sleepers.size();) {
      Worker& worker = *idle_[index];
      if (!suits(worker)) continue;
      idle_.erase(idle_.begin() + static_cast<ptrdiff_t>(index));
      if (worker.state.exchange(Busy) == Sleeping) sleepers[sleeper_count++] = &worker;
      ++called_;
    }
  };
  const int program_cpu = program_cpu_.load(std::memory_order_relaxed);
  const auto can_help = [&](const Worker& worker) {
    return called_ < unclaimed && (program_cpu < 0 || worker.cpu != program_cpu);
  };
  if (unclaimed > 0) {
    // A worker that was called earlier may be waiting for another process to leave its core. These are not.
    call_if([&](const Worker& worker) {
      return &worker == this_worker || (free_cpu >= 0 && worker.cpu == free_cpu);
    });
    call_if([&](const Worker& worker) { return worker.state == Spinning && can_help(worker); });
    call_if(can_help);
    if (std::ranges::any_of(jobs_, [](const PostedJob& posted) { return posted.workers == 0; })) {
      call_if([&](const Worker& /*any*/) { return called_ == 0; });
    }
  }
  lock.unlock();
  for (size_t i = 0; i < sleeper_count; ++i) wake_sleepers(sleepers[i]->state);
}

}  // namespace anywarp::runtime::cpu
