#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <semaphore>
#include <string>

#include "runtime/device/cpu/fault_guard.h"

namespace anywarp::runtime::cpu {

// Threads of the system that stand in for fibers, so that a debugger sees each CUDA thread as a thread. Only
// one of them or their worker runs at a time. Never destroyed.
class Carriers {
 public:
  // Both are for the worker, within run_guarded. They return when the carrier suspends or ends. A fault
  // there, or abandon_guarded, ends all the carriers and happens again here.
  void start(uint32_t index, const std::string& name, std::function<void()> body);
  void resume(uint32_t index);
  // For the carrier itself.
  void suspend(uint32_t index);
  // Ends those that are suspended.
  void cancel();

 private:
  struct Carrier {
    std::binary_semaphore turn{0};
    std::string name;
    std::function<void()> body;  // null while it is idle
  };

  [[noreturn]] void serve(Carrier& carrier);
  void hand_over(Carrier& carrier);

  std::deque<Carrier> carriers_;
  std::binary_semaphore workers_turn_{0};
  bool is_abandoned_ = false;
  std::optional<HardwareFault> fault_;
};

// Stops in a debugger that `anywarp debug` has started, and otherwise does nothing.
void stop_in_debugger();

}  // namespace anywarp::runtime::cpu
