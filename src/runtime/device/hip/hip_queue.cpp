#include "runtime/device/hip/hip_queue.h"

#include <algorithm>

#include "runtime/device/hip/transfers.h"

namespace anywarp::runtime::hip {
namespace {

// So that a program which never asks does not pile up what its commands hold.
constexpr uint64_t kMostBetweenCheckpoints = 256;

class Locked : public std::unique_lock<std::mutex> {
 public:
  explicit Locked(Engine& engine) : unique_lock(engine.mutex), engine_(engine) {}
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() {
    Keepsakes released = std::exchange(engine_.released, {});
    unlock();
    if (released.empty()) return;
    released.clear();
    engine_.gpu.do_chores_if_idle();
  }

 private:
  Engine& engine_;
};

HipQueue& queue_of(const SyncPoint& point) { return static_cast<HipQueue&>(*point.queue); }

}  // namespace

HipQueue::HipQueue(Engine& engine, std::shared_ptr<FaultSignal> faults)
    : engine_(engine),
      gpu_(engine.gpu),
      faults_(std::move(faults)),
      launcher_(gpu_, engine.allocator),
      reports_(gpu_, engine.allocator) {
  gpu_.helpers.prepare();
}

HipQueue::~HipQueue() { wait(last_issued()); }

void* HipQueue::stream() {
  if (!stream_) stream_ = gpu_.borrow_stream();
  return stream_.get();
}

void HipQueue::guard(const std::function<void()>& step) try { step(); } catch (const Failure& failure) {
  faults_->raise({failure.code(), failure.what()});
} catch (const std::exception& error) {
  faults_->raise(
      {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, fmt::format("queued work could not run: {}", error.what())});
}

uint64_t HipQueue::submit(Command command) {
  const Locked lock(engine_);
  if (const auto* wait = std::get_if<Wait>(&command.action))
    queue_of(wait->point).want_checkpoint(wait->point.ticket);
  waiting_.push_back(std::move(command));
  const uint64_t ticket = last_issued() + waiting_.size();
  if (waiting_.size() == 1) issue_waiting();
  return ticket;
}

bool HipQueue::would_block(const Command& command) const {
  if (const auto* copy = std::get_if<Copy>(&command.action))
    return !is_asynchronous(engine_.allocator, *copy);
  if (const auto* wait = std::get_if<Wait>(&command.action))
    return wait->point.ticket > queue_of(wait->point).last_issued();
  return std::holds_alternative<HostCall>(command.action);
}

void HipQueue::issue_waiting() {
  for (; !waiting_.empty() && !would_block(waiting_.front()); waiting_.pop_front())
    issue(std::move(waiting_.front()));
  if (waiting_.empty()) return;
  gpu_.helpers.post([this, &command = waiting_.front()] { run_blocking(command); },
                    [self = shared_from_this()] {
                      const Locked lock(self->engine_);
                      // All that is left of it is its ticket, unless it is a wait that HIP can now be given.
                      Command& command = self->waiting_.front();
                      if (!std::holds_alternative<Wait>(command.action)) {
                        self->engine_.released.push_back(
                            std::make_shared<Command>(Command{std::exchange(command.action, Mark{})}));
                      }
                      self->issue_waiting();
                      self->engine_.issued.notify_all();
                    });
}

// Nothing else is issued meanwhile.
void HipQueue::run_blocking(const Command& command) {
  std::unique_lock lock(engine_.mutex);
  if (std::holds_alternative<Wait>(command.action))
    return engine_.issued.wait(lock, [&] { return !would_block(command); });
  const uint64_t before = last_issued();
  lock.unlock();
  wait(before);
  if (const auto* call = std::get_if<HostCall>(&command.action)) return call->function();
  if (!faults_->raised())
    guard([&] { run_copy(gpu_, engine_.allocator, std::get<Copy>(command.action), stream()); });
}

void HipQueue::issue(Command command) {
  if (issued_.empty()) gpu_.count_busy_queue(1);
  Issued entry = {{std::move(command.owner)}};
  const auto* mark = std::get_if<Mark>(&command.action);
  if (mark == nullptr && !faults_->raised()) guard([&] { issue_action(command, entry); });
  // Neither may lose its last owner under the lock.
  if (auto* launch = std::get_if<Launch>(&command.action)) entry.kept.push_back(std::move(launch->heap));
  if (auto* wait = std::get_if<Wait>(&command.action)) entry.kept.push_back(std::move(wait->point.queue));
  issued_.push_back(std::move(entry));

  const bool is_wanted = wanted_.erase(last_issued()) != 0;
  if (mark == nullptr && !is_wanted && last_issued() - last_checkpoint_ < kMostBetweenCheckpoints) return;
  add_checkpoint(mark != nullptr ? mark->nanoseconds : nullptr);
  poll();
}

void HipQueue::issue_action(const Command& command, Issued& entry) {
  if (const auto* wait = std::get_if<Wait>(&command.action)) {
    HipQueue& other = queue_of(wait->point);
    if (&other == this || other.finished_ >= wait->point.ticket) return;
    if (const Handle& event = other.checkpoint_for(wait->point.ticket).event) {
      gpu_.enter().check(gpu_.hip.StreamWaitEvent(stream(), event.get(), 0), "make a stream wait");
      has_unmarked_work_ = true;
    }
    entry.awaited = wait->point;
    return;
  }
  void* target = stream();
  has_unmarked_work_ = true;
  if (const auto* launch = std::get_if<Launch>(&command.action)) {
    const Code& code = Code::of(*launch);
    entry.kernel = &code.bindings.name;
    const Address status = code.metadata.gpu.reports ? reports_.provide(*launch, target, issued_.empty()) : 0;
    launcher_.issue(*launch, target, status, last_issued() + 1, entry.kept);
  } else if (const auto* copy = std::get_if<Copy>(&command.action)) {
    issue_copy(gpu_, *copy, target);
  } else if (const auto* fill = std::get_if<Fill>(&command.action)) {
    issue_fill(gpu_, *fill, target);
  } else {
    const auto& call = std::get<HipCall>(command.action);
    gpu_.enter();
    if (const char* reason = call.enqueue(call.arguments.data(), target))
      reject(CUDA_ERROR_LAUNCH_FAILED, "{} failed: {}", call.name, reason);
  }
}

void HipQueue::want_checkpoint(uint64_t ticket) {
  if (ticket > last_issued()) {
    wanted_.insert(ticket);
  } else if (ticket > last_checkpoint_) {
    add_checkpoint();
  }
}

void HipQueue::add_checkpoint(uint64_t* nanoseconds) {
  Checkpoint point = {last_checkpoint_ = last_issued()};
  if (std::exchange(has_unmarked_work_, false) || nanoseconds != nullptr) {
    guard([&] {
      point.snapshot = reports_.take_snapshot(stream());
      Handle event = gpu_.borrow_event(nanoseconds != nullptr);
      gpu_.enter().check(gpu_.hip.EventRecord(event.get(), stream()), "record an event");
      point.event = std::move(event);
      point.nanoseconds = nanoseconds;
    });
    // The work must be over before what it uses is let go.
    if (!point.event && stream_ && !Library::is_closed) gpu_.hip.StreamSynchronize(stream_.get());
  } else if (!checkpoints_.empty()) {
    point.event = checkpoints_.back().event;
  }
  checkpoints_.push_back(std::move(point));
}

const HipQueue::Checkpoint& HipQueue::checkpoint_for(uint64_t ticket) const {
  return *std::ranges::lower_bound(checkpoints_, ticket, {}, &Checkpoint::ticket);
}

void HipQueue::poll() {
  while (!checkpoints_.empty()) {
    const Checkpoint& next = checkpoints_.front();
    const Result result =
        next.event && !Library::is_closed ? gpu_.hip.EventQuery(next.event.get()) : kSuccess;
    if (result == kNotReady) return;
    guard([&] { gpu_.hip.check(result, "finish the queued work"); });
    finish_until(next.ticket);
  }
}

void HipQueue::finish_until(uint64_t ticket) {
  while (finished_ < ticket) {
    Checkpoint point = std::move(checkpoints_.front());
    checkpoints_.pop_front();
    const auto end = issued_.begin() + static_cast<ptrdiff_t>(point.ticket - finished_);
    // What another queue has printed, and its failure, come before whatever waited for it.
    for (const Issued& entry : std::ranges::subrange(issued_.begin(), end)) {
      if (entry.awaited.queue) queue_of(entry.awaited).finish_until(entry.awaited.ticket);
    }
    const auto name_of = [&](uint32_t tag) {
      const uint32_t index = tag - static_cast<uint32_t>(finished_) - 1;
      return index < issued_.size() && issued_[index].kernel != nullptr ? *issued_[index].kernel : "?";
    };
    if (!Library::is_closed && !faults_->raised()) {
      guard([&] {
        if (point.snapshot) reports_.deliver(std::move(point.snapshot), name_of, *faults_);
        if (point.nanoseconds != nullptr) *point.nanoseconds = gpu_.time_of(point.event);
      });
    }
    for (Issued& entry : std::ranges::subrange(issued_.begin(), end))
      std::ranges::move(entry.kept, std::back_inserter(engine_.released));
    issued_.erase(issued_.begin(), end);
    if (issued_.empty()) gpu_.count_busy_queue(-1);
    finished_ = point.ticket;
  }
}

bool HipQueue::reached(uint64_t ticket) const {
  if (finished_ >= ticket) return true;
  auto& queue = const_cast<HipQueue&>(*this);
  const Locked lock(engine_);
  queue.want_checkpoint(ticket);
  queue.poll();
  return finished_ >= ticket;
}

void HipQueue::wait(uint64_t ticket) {
  if (finished_ >= ticket) return;
  Locked lock(engine_);
  want_checkpoint(ticket);
  engine_.issued.wait(lock, [&] { return last_issued() >= ticket; });
  if (finished_ >= ticket) return;
  if (const Handle event = checkpoint_for(ticket).event; event && !Library::is_closed) {
    lock.unlock();
    guard([&] { gpu_.hip.check(gpu_.hip.EventSynchronize(event.get()), "finish the queued work"); });
    lock.lock();
  }
  finish_until(ticket);
}

}  // namespace anywarp::runtime::hip
