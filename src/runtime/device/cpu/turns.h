#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

namespace anywarp::runtime::cpu {

// Lets one worker at a time run a launch's blocks, so that each run is the same. A further worker gets a turn
// only when one passes, because its block may be waiting for another.
class Turns {
 public:
  // Waits for the worker's first turn. Returns false if the launch ends without it.
  bool enter(uint32_t worker);
  // Waits for its next. A new worker goes first if fewer than `wanted` have entered.
  void pass(uint32_t worker, size_t wanted);
  // When no block is left to start.
  void leave();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<uint32_t> line_;  // the first has the turn, unless one is invited
  bool is_inviting_ = true;
  bool is_closed_ = false;
};

}  // namespace anywarp::runtime::cpu
