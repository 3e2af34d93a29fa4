#include "runtime/device/cpu/host_call_threads.h"

#include "runtime/device/cpu/threading.h"
#include "support/error.h"

namespace anywarp::runtime::cpu {

void HostCallThreads::prepare() {
  const std::lock_guard lock(mutex_);
  if (threads_ == 0) add_thread();
}

void HostCallThreads::post(std::function<void()> call, std::function<void()> done) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back({std::move(call), std::move(done)});
  posted_.notify_one();
  if (++unfinished_ <= threads_) return;
  try {
    add_thread();
  } catch (const Error&) {
    return;  // the call waits for one of the threads that there are
  }
}

void HostCallThreads::add_thread() {
  start_thread({.name = "anywarp-host"}, [this] { serve(); });
  ++threads_;
}

void HostCallThreads::serve() {
  for (;;) {
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [&] { return !tasks_.empty(); });
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task.call();
    lock.lock();
    --unfinished_;
    lock.unlock();
    task.done();
  }
}

}  // namespace anywarp::runtime::cpu
