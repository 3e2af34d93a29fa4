#include "api/nccl/communicator.h"

#include <cstdio>

namespace anywarp::nccl {
namespace {

using library::refuse;

constexpr std::chrono::seconds kTimeToAbort(2);

std::mutex last_failure_mutex;
std::string& last_failure_text = *new std::string;

}  // namespace

Communicator::Turn::Turn(std::shared_ptr<Communicator> owner, bool has_place) : owner_(std::move(owner)) {
  const std::lock_guard lock(owner_->mutex_);
  if (has_place) owner_->turns_.insert(number_ = ++owner_->last_turn_);
}

Communicator::Turn::~Turn() {
  const std::lock_guard lock(owner_->mutex_);
  if (owner_->turns_.erase(number_) != 0) owner_->changed_.notify_all();
}

void Communicator::Turn::perform(std::span<const Operation> operations) const {
  Communicator& self = *owner_;
  std::unique_lock lock(self.mutex_);
  self.changed_.wait(lock, [&] {
    return self.failure_ || (!self.is_busy_ && (number_ == 0 || *self.turns_.begin() == number_));
  });
  if (!self.failure_) {
    self.is_busy_ = true;
    lock.unlock();
    bool has_succeeded = false;
    try {
      nccl::perform({*self.engine_, self.rank, self.ranks}, operations);
      has_succeeded = true;
    } catch (const Breakdown& breakdown) {
      self.fail(breakdown);
    } catch (const std::exception& error) {
      self.fail({ncclSystemError, error.what()});
    }
    lock.lock();
    self.is_busy_ = false;
    self.turns_.erase(number_);
    self.changed_.notify_all();
    if (has_succeeded) return;
  }
  throw Breakdown(*self.failure_);
}

// Ranks that wait for this one fail in turn.
void Communicator::fail(const Breakdown& breakdown) {
  {
    const std::scoped_lock lock(mutex_, last_failure_mutex);
    if (failure_) return;
    failure_.emplace(breakdown.status, fmt::format("rank {} of {}: {}", rank, ranks, breakdown.what()));
    if (!is_aborted_)
      std::fprintf(stderr, "anywarp: NCCL %s\n", (last_failure_text = failure_->what()).c_str());
    changed_.notify_all();
  }
  engine_->abort(breakdown.what());
}

ncclResult_t Communicator::status() {
  const std::lock_guard lock(mutex_);
  return failure_ ? failure_->status : ncclSuccess;
}

void Communicator::check() {
  const std::lock_guard lock(mutex_);
  if (failure_) refuse(failure_->status, "the communicator has failed: {}", failure_->what());
}

void Communicator::wait_until_idle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || turns_.empty(); });
}

void Communicator::abort() {
  std::unique_lock lock(mutex_);
  is_aborted_ = true;
  changed_.notify_all();
  lock.unlock();
  fail({ncclInvalidUsage, "the communicator was aborted"});
}

bool Communicator::is_aborted_soon() {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, kTimeToAbort, [&] { return is_aborted_; });
}

ncclRedOp_t Communicator::add_reduction(const Operation& settings) {
  const std::lock_guard lock(mutex_);
  return static_cast<ncclRedOp_t>(reductions_.emplace(++last_reduction_, settings).first->first);
}

void Communicator::remove_reduction(ncclRedOp_t reduction) {
  const std::lock_guard lock(mutex_);
  if (reductions_.erase(reduction) == 0)
    refuse(ncclInvalidArgument, "the communicator has made no operator {}", static_cast<int>(reduction));
}

void Communicator::set_reduction(Operation& operation, ncclRedOp_t reduction) {
  if (static_cast<unsigned>(reduction) < ncclNumOps) {
    operation.reduction = reduction;
    return;
  }
  const std::lock_guard lock(mutex_);
  const auto found = reductions_.find(reduction);
  if (found == reductions_.end() || found->second.type != operation.type)
    refuse(ncclInvalidArgument, "the communicator has no operator {} for this type",
           static_cast<int>(reduction));
  operation.is_scaled = true;
  operation.factor_in_memory = found->second.factor_in_memory;
  operation.factor = found->second.factor;
}

std::string last_failure() {
  const std::lock_guard lock(last_failure_mutex);
  return last_failure_text;
}

}  // namespace anywarp::nccl
