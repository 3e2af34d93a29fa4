#include "runtime/device/cpu/carriers.h"

#include <pthread.h>

#include <cfenv>
#include <utility>

#include "runtime/device/cpu/threading.h"
#include "support/files.h"
#include "support/tool_settings.h"

namespace anywarp::runtime::cpu {
namespace {

constexpr const char* kIdleName = "anywarp-idle";
// A kernel's own frames are on its fiber's stack.
constexpr size_t kStackBytes = 256 << 10;

}  // namespace

void Carriers::start(uint32_t index, const std::string& name, std::function<void()> body) {
  while (carriers_.size() <= index)
    start_thread({kIdleName, kStackBytes}, [this, &carrier = carriers_.emplace_back()] { serve(carrier); });
  std::fenv_t environment;
  std::fegetenv(&environment);
  carriers_[index].name = name;
  carriers_[index].body = [environment, body = std::move(body)] {
    std::fesetenv(&environment);
    body();
  };
  resume(index);
}

void Carriers::hand_over(Carrier& carrier) {
  carrier.turn.release();
  workers_turn_.acquire();
}

void Carriers::resume(uint32_t index) {
  hand_over(carriers_[index]);
  if (!is_abandoned_) return;
  const std::optional<HardwareFault> fault = fault_;
  cancel();
  abandon_guarded(fault);
}

void Carriers::suspend(uint32_t index) {
  Carrier& carrier = carriers_[index];
  workers_turn_.release();
  carrier.turn.acquire();
  if (is_abandoned_) abandon_guarded();
}

void Carriers::cancel() {
  is_abandoned_ = true;
  for (Carrier& carrier : carriers_) {
    if (carrier.body) hand_over(carrier);
  }
  is_abandoned_ = false;
}

void Carriers::serve(Carrier& carrier) {
  for (;;) {
    carrier.turn.acquire();
    pthread_setname_np(pthread_self(), carrier.name.c_str());
    bool has_returned = false;
    fault_ = run_guarded([&] {
      carrier.body();
      has_returned = true;
    });
    is_abandoned_ |= !has_returned;
    carrier.body = nullptr;
    pthread_setname_np(pthread_self(), kIdleName);
    workers_turn_.release();
  }
}

void stop_in_debugger() {
  // The program's children have the setting too, but no debugger.
  if (tool_settings().tool == Tool::Debug &&
      read_file("/proc/self/status").find("TracerPid:\t0\n") == std::string::npos)
    std::raise(SIGTRAP);
}

}  // namespace anywarp::runtime::cpu
