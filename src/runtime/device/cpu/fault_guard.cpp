#include "runtime/device/cpu/fault_guard.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <mutex>
#include <utility>

#include "runtime/device/cpu/mapping.h"

namespace anywarp::runtime::cpu {
namespace {

struct Guard {
  sigjmp_buf exit;
  bool active = false;
  std::optional<HardwareFault> fault;
  Mapping signal_stack{256 << 10};
};

// A handler cannot use thread_local: a thread's first access to one in a shared library may allocate.
pthread_key_t guard_key;

// Each action that we displace gets a handler of its own, which passes signals on to that action. A program
// that saved our handler, and later calls or restores it, so reaches what came before it and not itself.
constexpr size_t kSlots = 64;
struct Displaced {
  int signal;
  struct sigaction action;
};
std::array<Displaced, kSlots> displaced;
size_t slots_used = 0;
std::mutex slots_mutex;
std::atomic<void (*)(const siginfo_t&, const ucontext_t&)> unguarded_watcher = nullptr;
std::atomic<bool (*)(const siginfo_t&, const ucontext_t&)> unguarded_forgiver = nullptr;

bool was_sent(const siginfo_t* info) { return info->si_code <= 0; }

void pass_on(const struct sigaction& action, int signal, siginfo_t* info, void* context) {
  if (action.sa_handler == SIG_IGN && was_sent(info)) return;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    // A fault repeats when we return, and leaves a core dump at the right place.
    if (was_sent(info) || signal == SIGTRAP) std::raise(signal);
    return;
  }
  if ((action.sa_flags & SA_RESETHAND) != 0) std::signal(signal, SIG_DFL);
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
}

void handle(size_t slot, int signal, siginfo_t* info, void* context) {
  auto* guard = static_cast<Guard*>(pthread_getspecific(guard_key));
  if (guard == nullptr || !guard->active || was_sent(info)) {
    const auto forgiver = unguarded_forgiver.load();
    if (forgiver != nullptr && signal == SIGSEGV && !was_sent(info) &&
        forgiver(*info, *static_cast<ucontext_t*>(context)))
      return;
    const auto watcher = unguarded_watcher.load();
    if (watcher != nullptr && !was_sent(info)) watcher(*info, *static_cast<ucontext_t*>(context));
    pass_on(displaced[slot].action, signal, info, context);
    return;
  }
  guard->fault = {signal, std::nullopt};
  if (info->si_code != SI_KERNEL) guard->fault->address = reinterpret_cast<uintptr_t>(info->si_addr);
  pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
  siglongjmp(guard->exit, 1);
}

using Handler = void (*)(int, siginfo_t*, void*);
constexpr auto kHandlers = []<size_t... Slot>(std::index_sequence<Slot...>) {
  return std::array<Handler, kSlots>{
      [](int signal, siginfo_t* info, void* context) { handle(Slot, signal, info, context); }...};
}(std::make_index_sequence<kSlots>());

bool is_ours(const struct sigaction& action) {
  // signal() restores a saved handler without SA_SIGINFO, which ours needs.
  return (action.sa_flags & SA_SIGINFO) != 0 &&
         std::ranges::find(kHandlers, action.sa_sigaction) != kHandlers.end();
}

size_t slot_for(int signal, const struct sigaction& action) {
  for (size_t slot = 0; slot < std::min(slots_used, kSlots); ++slot) {
    const Displaced& known = displaced[slot];
    if (kHandlers[slot] == action.sa_sigaction) return slot;
    if (known.signal == signal && known.action.sa_handler == action.sa_handler &&
        known.action.sa_flags == action.sa_flags) {
      return slot;
    }
  }
  const size_t slot = slots_used++ % kSlots;
  displaced[slot] = {signal, action};
  return slot;
}

void claim(int signal) {
  struct sigaction action = {};
  sigaction(signal, nullptr, &action);
  if (is_ours(action)) return;
  const std::lock_guard lock(slots_mutex);
  const size_t slot = slot_for(signal, action);
  action = displaced[slot].action;
  action.sa_sigaction = kHandlers[slot];
  action.sa_flags = (action.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK;
  sigaction(signal, &action, nullptr);
}

Guard& this_thread_guard() {
  if (void* known = pthread_getspecific(guard_key)) return *static_cast<Guard*>(known);
  auto* guard = new Guard;
  // The handler needs a stack of its own when the fault is a stack overflow.
  const stack_t stack = {
      .ss_sp = guard->signal_stack.data(), .ss_flags = 0, .ss_size = guard->signal_stack.size()};
  sigaltstack(&stack, nullptr);
  pthread_setspecific(guard_key, guard);
  return *guard;
}

}  // namespace

void claim_fault_signals() {
  // Only a fault in the compiler raises the other three, so they are not worth a system call per launch.
  [[maybe_unused]] static const bool claimed_once = [] {
    pthread_key_create(&guard_key, nullptr);
    for (const int signal : {SIGILL, SIGFPE, SIGTRAP}) claim(signal);
    return true;
  }();
  claim(SIGSEGV);
  claim(SIGBUS);
}

void watch_unguarded_faults(void (*watcher)(const siginfo_t&, const ucontext_t&)) {
  unguarded_watcher = watcher;
}

void forgive_unguarded_faults(bool (*forgiver)(const siginfo_t&, const ucontext_t&)) {
  unguarded_forgiver = forgiver;
}

std::optional<HardwareFault> run_guarded(const std::function<void()>& body) {
  Guard& guard = this_thread_guard();
  guard.fault.reset();
  if (sigsetjmp(guard.exit, 0) == 0) {
    guard.active = true;
    try {
      body();
    } catch (...) {
      guard.active = false;
      throw;
    }
  }
  guard.active = false;
  return guard.fault;
}

void abandon_guarded(const std::optional<HardwareFault>& fault) {
  auto* guard = static_cast<Guard*>(pthread_getspecific(guard_key));
  guard->fault = fault;
  siglongjmp(guard->exit, 1);
}

}  // namespace anywarp::runtime::cpu
