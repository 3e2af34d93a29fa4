#include "runtime/device/cpu/turns.h"

namespace anywarp::runtime::cpu {

bool Turns::enter(uint32_t worker) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_inviting_ || is_closed_; });
  if (is_closed_) return false;
  is_inviting_ = false;
  line_.push_front(worker);
  changed_.notify_all();
  return true;
}

void Turns::pass(uint32_t worker, size_t wanted) {
  // The other workers may be busy with another stream's kernel.
  constexpr std::chrono::seconds kPatience(1);
  std::unique_lock lock(mutex_);
  line_.pop_front();
  line_.push_back(worker);
  is_inviting_ = !is_closed_ && line_.size() < wanted;
  changed_.notify_all();
  const size_t entered = line_.size();
  if (is_inviting_ &&
      !changed_.wait_for(lock, kPatience, [&] { return line_.size() != entered || is_closed_; })) {
    is_inviting_ = false;
    changed_.notify_all();
  }
  changed_.wait(lock, [&] { return !is_inviting_ && line_.front() == worker; });
}

void Turns::leave() {
  const std::lock_guard lock(mutex_);
  line_.pop_front();
  is_closed_ = true;
  changed_.notify_all();
}

}  // namespace anywarp::runtime::cpu
