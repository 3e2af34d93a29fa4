#pragma once

#include <ucontext.h>

#include <csignal>
#include <cstdint>
#include <functional>
#include <optional>

// Turns a kernel's hardware faults into values, and passes every other signal to the program's own handlers.
namespace anywarp::runtime::cpu {

struct HardwareFault {
  int signal = 0;
  std::optional<uintptr_t> address;  // empty when the processor does not say
};

// Puts our handlers in front of the program's. Call it before each launch: the program may have replaced
// them.
void claim_fault_signals();

// `watcher` sees each fault outside run_guarded before the program's handlers do. It need not return.
void watch_unguarded_faults(void (*watcher)(const siginfo_t&, const ucontext_t&));

// The same for SIGSEGV, but `forgiver` may mend the cause and return true. The instruction then runs again.
void forgive_unguarded_faults(bool (*forgiver)(const siginfo_t&, const ucontext_t&));

// Calls `body`, which must own nothing, on a thread that never exits. Returns the fault that ended it, if
// any.
std::optional<HardwareFault> run_guarded(const std::function<void()>& body);

// Leaves the calling thread's run_guarded at once.
[[noreturn]] void abandon_guarded(const std::optional<HardwareFault>& fault = std::nullopt);

}  // namespace anywarp::runtime::cpu
