#include "runtime/device/cpu/cpu_queue.h"

#include "runtime/device/cpu/fault_guard.h"
#include "runtime/device/cpu/kernel_job.h"
#include "runtime/device/cpu/task_job.h"

namespace anywarp::runtime::cpu {

// Holds the engines' lock, and gathers what follows from finished commands. Sleepers are woken after the lock
// is released, because they may take the waker's core.
class CpuQueue::Progress {
 public:
  void finish() {
    while (!unblocked.empty()) {
      CpuQueue* queue = unblocked.back();
      unblocked.pop_back();
      queue->retire_front(*this);
      queue->advance(*this);
    }
    lock_.unlock();
    for (const auto& queue : with_sleepers) wake_sleepers(queue->wake_count_);
  }

  std::vector<CpuQueue*> unblocked;
  std::vector<std::shared_ptr<CpuQueue>> with_sleepers;

 private:
  std::unique_lock<BriefMutex> lock_{Engine::mutex};
};

uint64_t CpuQueue::submit(Command command) {
  if (std::holds_alternative<Launch>(command.action) || std::holds_alternative<Tasks>(command.action)) {
    claim_fault_signals();
  }
  if (std::holds_alternative<HostCall>(command.action)) engine_.host_calls.prepare();
  engine_.pool.note_program_core();

  Progress progress;
  commands_.push_back(std::move(command));
  const uint64_t ticket = ++submitted_;
  if (commands_.size() == 1) {
    self_ = shared_from_this();
    advance(progress);
  }
  progress.finish();
  return ticket;
}

void CpuQueue::wait(uint64_t ticket) {
  // A host call may need this very core.
  if (!reached(ticket))
    engine_.pool.spin_until([this, ticket] { return reached(ticket) || engine_.running_host_calls > 0; });
  if (reached(ticket)) return;
  engine_.pool.lend_program_core();
  std::unique_lock lock(Engine::mutex);
  while (!reached(ticket)) {
    wake_at_ = std::min(wake_at_, ticket);
    const uint32_t count = wake_count_;
    lock.unlock();
    sleep_on(wake_count_, count);
    if (reached(ticket)) break;
    lock.lock();
  }
  engine_.pool.note_program_core();
}

// May destroy the queue.
void CpuQueue::advance(Progress& progress) {
  while (!commands_.empty()) {
    if (!std::visit([this](const auto& action) { return this->start(action); }, commands_.front().action))
      return;
    retire_front(progress);
  }
  const std::shared_ptr<CpuQueue> last_use = std::move(self_);
}

void CpuQueue::retire_front(Progress& progress) {
  commands_.pop_front();
  const uint64_t ticket = submitted_ - commands_.size();
  finished_.store(ticket, std::memory_order_release);
  if (ticket >= wake_at_) {
    wake_at_ = UINT64_MAX;
    ++wake_count_;
    engine_.pool.note_program_waking();
    progress.with_sleepers.push_back(self_);
  }
  std::erase_if(dependents_, [&](const Dependent& dependent) {
    if (dependent.ticket <= ticket) progress.unblocked.push_back(dependent.queue);
    return dependent.ticket <= ticket;
  });
}

void CpuQueue::finish_front() {
  Progress progress;
  retire_front(progress);
  advance(progress);
  progress.finish();
}

bool CpuQueue::start(const Mark& mark) {
  if (mark.nanoseconds != nullptr) *mark.nanoseconds = now_nanoseconds();
  return true;
}

bool CpuQueue::start(const Launch& launch) {
  if (faults_->raised()) return true;
  if (launch.cooperative) {
    engine_.cooperating.push_back(this);
    if (engine_.cooperating.size() == 1) post_cooperative_launch();
  } else {
    engine_.pool.post(std::make_unique<KernelJob>(launch, *faults_), [this] { finish_front(); });
  }
  return false;
}

void CpuQueue::post_cooperative_launch() {
  engine_.pool.post(std::make_unique<KernelJob>(std::get<Launch>(commands_.front().action), *faults_),
                    [this] {
                      {
                        const std::lock_guard lock(Engine::mutex);
                        engine_.cooperating.pop_front();
                        if (!engine_.cooperating.empty())
                          engine_.cooperating.front()->post_cooperative_launch();
                      }
                      finish_front();
                    });
}

// A small transfer needs no worker, so it can also signal a kernel that occupies them all.
bool CpuQueue::start(const Transfer& transfer) {
  if (faults_->raised()) return true;
  if (is_small(transfer)) {
    run_transfer(transfer);
    return true;
  }
  engine_.pool.post(std::make_unique<MemoryJob>(transfer), [this] { finish_front(); });
  return false;
}

bool CpuQueue::start(const HostCall& call) {
  ++engine_.running_host_calls;
  engine_.host_calls.post(call.function, [this] {
    --engine_.running_host_calls;
    finish_front();
  });
  return false;
}

bool CpuQueue::start(const Tasks& tasks) {
  if (faults_->raised()) return true;
  engine_.pool.post(std::make_unique<TaskJob>(tasks, *faults_), [this] { finish_front(); });
  return false;
}

bool CpuQueue::start(const Wait& wait) {
  auto& other = static_cast<CpuQueue&>(*wait.point.queue);
  if (other.reached(wait.point.ticket)) return true;
  other.dependents_.push_back({wait.point.ticket, this});
  return false;
}

}  // namespace anywarp::runtime::cpu
