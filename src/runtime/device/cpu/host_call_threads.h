#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace anywarp::runtime::cpu {

// Runs the program's host functions. One may block until another has run, so there are as many threads as
// there have been functions at once. Never destroyed.
class HostCallThreads {
 public:
  // Makes sure that there is a thread, so that post() cannot fail. Throws Error.
  void prepare();
  // `done` is called after `call`, when the thread already counts as free.
  void post(std::function<void()> call, std::function<void()> done);

 private:
  struct Task {
    std::function<void()> call;
    std::function<void()> done;
  };

  void add_thread();
  [[noreturn]] void serve();

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<Task> tasks_;
  size_t threads_ = 0;
  size_t unfinished_ = 0;
};

}  // namespace anywarp::runtime::cpu
