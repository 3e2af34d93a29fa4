#include "runtime/device/cpu/threading.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cfenv>
#include <climits>
#include <csignal>
#include <cstring>
#include <ctime>
#include <memory>

#include "support/error.h"

namespace anywarp::runtime::cpu {
namespace {

struct ThreadStart {
  const char* name;
  std::function<void()> body;
};

void* thread_main(void* argument) {
  const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(argument));
  pthread_setname_np(pthread_self(), start->name);
  std::fesetenv(FE_DFL_ENV);
  start->body();
  return nullptr;
}

}  // namespace

uint64_t now_nanoseconds() {
  timespec time = {};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

// std::atomic::wait spins first, which would take a core from the workers.
void sleep_on(const std::atomic<uint32_t>& word, uint32_t value) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr);
}

void wake_sleepers(const std::atomic<uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void start_thread(const ThreadOptions& options, std::function<void()> body) {
  auto* start = new ThreadStart{options.name, std::move(body)};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  if (options.stack_bytes != 0) {
    pthread_attr_setstacksize(&attributes, options.stack_bytes);
    pthread_attr_setguardsize(&attributes, options.stack_bytes / 16);
  }

  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGPROF}) sigdelset(&blocked, signal);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread;
  const int reason = pthread_create(&thread, &attributes, thread_main, start);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);

  if (reason == 0) return;
  delete start;
  fail(ErrorKind::System, "cannot start a thread: {}", std::strerror(reason));
}

}  // namespace anywarp::runtime::cpu
