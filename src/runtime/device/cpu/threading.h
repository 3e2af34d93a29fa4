#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>

namespace anywarp::runtime::cpu {

uint64_t now_nanoseconds();

// Sleeps while `word` holds `value`. May return early.
void sleep_on(const std::atomic<uint32_t>& word, uint32_t value);
void wake_sleepers(const std::atomic<uint32_t>& word);

// One step of a busy wait.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

// For sections so short that a busy wait is cheaper than a sleep.
class BriefMutex {
 public:
  void lock() {
    for (int attempt = 0; attempt < 100; ++attempt) {
      if (mutex_.try_lock()) return;
      relax();
    }
    mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

struct ThreadOptions {
  const char* name = "";
  size_t stack_bytes = 0;  // 0 for the default
};

// Starts a detached thread in the default floating-point environment. It blocks all signals but faults, so
// that the program's handlers run on the program's threads. Throws Error when the system refuses.
void start_thread(const ThreadOptions& options, std::function<void()> body);

}  // namespace anywarp::runtime::cpu
