#include "runtime/check/checked_queue.h"

#include "runtime/check/check_transfer.h"
#include "runtime/check/launch_check.h"
#include "runtime/device/cpu/fault_guard.h"
#include "runtime/device/cpu/host_call_threads.h"
#include "runtime/device/cpu/threading.h"
#include "support/journal.h"

namespace anywarp::check {
namespace {

using namespace runtime;

cpu::HostCallThreads& threads() {
  static auto* instance = new cpu::HostCallThreads;
  return *instance;
}

// Adds 1 to one of the checker's counts while it lives.
class Counted {
 public:
  Counted(Checker& checker, size_t& count) : checker_(checker), count_(count) { add(1); }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { add(-1); }

 private:
  void add(int amount) {
    const std::lock_guard lock(checker_.mutex);
    count_ += amount;
    checker_.changed.notify_all();
  }

  Checker& checker_;
  size_t& count_;
};

}  // namespace

// A queue that the host knows to be over leaves its number to another, which carries on its tickets.
CheckedQueue::CheckedQueue(Checker& checker, std::shared_ptr<Queue> inner,
                           std::shared_ptr<FaultSignal> faults)
    : checker_(checker), inner_(std::move(inner)), faults_(std::move(faults)) {
  const std::lock_guard lock(checker.mutex);
  const auto known = std::ranges::find_if(checker.free_queues, [&](size_t queue) {
    return checker.known_to_host.at(queue) == checker.finished.at(queue);
  });
  number_ = known != checker.free_queues.end() ? *known : checker.queues++;
  if (known != checker.free_queues.end()) checker.free_queues.erase(known);
  submitted_ = checker.finished.at(number_);
}

CheckedQueue::~CheckedQueue() {
  const std::lock_guard lock(checker_.mutex);
  checker_.free_queues.push_back(number_);
}

uint64_t CheckedQueue::submit(Command command) {
  threads().prepare();
  const bool has_accesses =
      !std::holds_alternative<Mark>(command.action) && !std::holds_alternative<Wait>(command.action);
  HostStack stack = has_accesses ? HostStack::capture() : HostStack();
  const std::lock_guard lock(checker_.mutex);
  pending_.push_back({std::move(command), std::move(stack), checker_.known_to_host});
  if (!std::exchange(is_draining_, true))
    threads().post([self = shared_from_this()] { self->drain(); }, [] {});
  return ++submitted_;
}

void CheckedQueue::settle(uint64_t ticket) {
  std::unique_lock lock(checker_.mutex);
  checker_.changed.wait(lock, [&] { return is_over(ticket) || checker_.blocking_commands != 0; });
}

bool CheckedQueue::reached(uint64_t ticket) const {
  const std::lock_guard lock(checker_.mutex);
  return checker_.known_to_host.at(number_) >= ticket;
}

bool CheckedQueue::query(uint64_t ticket) {
  const std::lock_guard lock(checker_.mutex);
  checker_.last_query = cpu::now_nanoseconds();
  if (is_over(ticket)) add_past_to(checker_.known_to_host, ticket);
  return is_over(ticket);
}

void CheckedQueue::wait(uint64_t ticket) {
  std::unique_lock lock(checker_.mutex);
  ++checker_.host_waits;
  checker_.changed.wait(lock, [&] { return is_over(ticket); });
  --checker_.host_waits;
  add_past_to(checker_.known_to_host, ticket);
}

// History that is gone is known to the host.
void CheckedQueue::add_past_to(Clock& clock, uint64_t ticket) const {
  const auto past = history_.lower_bound(ticket);
  if (past != history_.end()) clock.join(past->second);
  clock.raise(number_, ticket);
}

void CheckedQueue::drain() {
  std::unique_lock lock(checker_.mutex);
  while (!pending_.empty()) {
    Pending pending = std::move(pending_.front());
    pending_.pop_front();
    const uint64_t ticket = checker_.finished.at(number_) + 1;
    bool has_changed = clock_.join(pending.known_to_host);
    Clock before = clock_;
    before.raise(number_, ticket - 1);
    lock.unlock();
    const Clock learnt = run(std::move(pending), before, ticket);
    lock.lock();
    has_changed |= clock_.join(learnt);
    if (has_changed) history_[ticket] = clock_;
    const auto last_known = history_.lower_bound(checker_.known_to_host.at(number_));
    if (last_known != history_.end()) history_.erase(std::next(last_known), history_.end());
    checker_.finished.raise(number_, ticket);
    checker_.changed.notify_all();
  }
  is_draining_ = false;
}

Clock CheckedQueue::run(Pending pending, const Clock& before, uint64_t ticket) {
  // Its owner must be gone before its ticket is over.
  Command command = std::move(pending.command);
  if (const auto* wait = std::get_if<Wait>(&command.action)) return run_wait(wait->point);
  if (const auto* call = std::get_if<HostCall>(&command.action)) return run_host_call(*call, before);
  if (std::holds_alternative<Mark>(command.action)) {
    inner_->wait(inner_->submit(std::move(command)));
    return {};
  }
  if (faults_->raised()) return {};

  const auto operation = std::make_shared<Operation>();
  operation->queue = number_;
  operation->ticket = ticket;
  operation->before = before;
  operation->submitted = std::move(pending.stack);
  try {
    checker_.device_memory.open();
    if (auto* launch = std::get_if<Launch>(&command.action)) {
      run_launch(std::move(*launch), operation);
    } else {
      const Counted busy(checker_, checker_.busy_commands);
      if (check_transfer(checker_, operation, command)) run_inside(command);
    }
    checker_.device_memory.close();
  } catch (const std::exception& error) {
    faults_->raise({CUDA_ERROR_OUT_OF_MEMORY, fmt::format("the check could not go on: {}", error.what())});
  }
  operation->releases = nullptr;
  const std::lock_guard lock(checker_.mutex);
  operation->is_running = false;
  return std::move(operation->learnt);
}

void CheckedQueue::run_inside(Command command) { inner_->wait(inner_->submit(std::move(command))); }

void CheckedQueue::run_launch(Launch launch, const std::shared_ptr<Operation>& operation) {
  operation->set_launch(std::static_pointer_cast<const KernelFacts>(launch.kernel->for_tool), launch);
  checker_.enter(operation);
  if (tool_settings().covers_kernel(operation->kernel->symbol)) append_to_journal("");
  // Its threads may submit work themselves.
  std::optional<Counted> blocking;
  if (launch.runtime) blocking.emplace(checker_, checker_.blocking_commands);
  std::once_flag once;
  launch.watch = watch_launch(checker_, *operation, [&] {
    std::call_once(once, [&] {
      if (!blocking) blocking.emplace(checker_, checker_.blocking_commands);
    });
  });
  run_inside({std::move(launch)});
  if (!faults_->raised() || operation->has_findings) return;
  checker_.reporter.report(Kind::Failure, faults_->fault().message, 1, [&] {
    const Fault& fault = faults_->fault();
    const std::string name = "kernel " + operation->kernel->symbol;
    const std::string text =
        fault.message.starts_with(name) ? "the launch" + fault.message.substr(name.size()) : fault.message;
    Finding finding = {.kernel = operation->kernel->symbol, .notes = {operation->submitted.note(text)}};
    if (fault.line == 0) return finding;
    finding.notes = {{text, fault.file, fault.line}, operation->submitted.note("it was launched here")};
    return finding;
  });
}

Clock CheckedQueue::run_wait(const SyncPoint& point) {
  const auto& other = static_cast<const CheckedQueue&>(*point.queue);
  std::unique_lock lock(checker_.mutex);
  checker_.changed.wait(lock, [&] { return other.is_over(point.ticket); });
  Clock learnt;
  if (other.history_.lower_bound(point.ticket) == other.history_.end() &&
      checker_.known_to_host.at(other.number_) >= point.ticket)
    learnt = checker_.known_to_host;
  other.add_past_to(learnt, point.ticket);
  return learnt;
}

// Host code can pass on any order, unseen.
Clock CheckedQueue::run_host_call(const HostCall& call, const Clock& before) {
  {
    const std::lock_guard lock(checker_.mutex);
    checker_.known_to_host.join(before);
  }
  const Counted blocking(checker_, checker_.blocking_commands);
  const Counted busy(checker_, checker_.busy_commands);
  checker_.device_memory.open();
  call.function();
  checker_.device_memory.close();
  const std::lock_guard lock(checker_.mutex);
  return checker_.finished;
}

}  // namespace anywarp::check
